-- Drives `mird lsp` from Neovim's own client: nvim --headless -u NONE -S server/lsp/tests/neovim.lua

local TEXT = [[
# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -stress-regalloc=2 -start-before=greedy -stop-after=prologepilog -o - %s
---
name: sum
tracksRegLiveness: true
registers:
  - { id: 7, class: vgpr_32 }
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  stackPtrOffsetReg: '$sgpr32'
body: |
  bb.0:
    %7:vgpr_32 = GLOBAL_LOAD_DWORD undef %1:vreg_64, 0, 0, implicit $exec ; é
    %8:vgpr_32 = GLOBAL_LOAD_DWORD undef %1, 4, 0, implicit $exec
    %9:vgpr_32 = GLOBAL_LOAD_DWORD undef %1, 8, 0, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    S_NOP 0, implicit %8, implicit %9
    S_ENDPGM 0, implicit %7
...]]

local function main()
  local published, shown
  local id = vim.lsp.start_client({
    cmd = { os.getenv("MIRD") or "mird", "lsp" },
    flags = { debounce_text_changes = 0 },
    handlers = {
      ["textDocument/publishDiagnostics"] = function(_, result) published = result.diagnostics end,
      ["window/showDocument"] = function(_, result)
        shown = table.concat(vim.fn.readfile(vim.uri_to_fname(result.uri)), "\n")
        return { success = true }
      end,
    },
  })
  vim.cmd("edit " .. vim.fn.tempname() .. ".mir")
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(TEXT, "\n"))
  vim.lsp.buf_attach_client(0, id)
  local client, document = vim.lsp.get_client_by_id(id), { uri = vim.uri_from_bufnr(0) }

  local function diagnostics_after(change)
    published = nil
    change()
    assert(vim.wait(30000, function() return published ~= nil end), "no diagnostics came")
    return published
  end
  local function ask(method, params)
    local answer = client.request_sync(method, vim.tbl_extend("keep", params or {}, { textDocument = document }), 30000, 0)
    assert(not answer.err, vim.inspect(answer.err))
    return answer.result
  end
  local function at(line, character) return { position = { line = line, character = character } } end
  local function contains(text, part) assert(text:find(part, 1, true), part .. " is not in " .. text) end
  local function set_line(line, text) return function() vim.api.nvim_buf_set_lines(0, line, line + 1, false, { text }) end end

  assert(#diagnostics_after(function() end) == 0, vim.inspect(published))
  local syntax = diagnostics_after(set_line(16, "    S_NOPE 0"))[1]
  assert(syntax.range.start.line == 16 and syntax.range.start.character == 4 and syntax.range["end"].character == 10)
  assert(ask("textDocument/completion", at(16, 8)).items[1].label == "S_NOP")
  assert(diagnostics_after(set_line(16, "    S_NOP"))[1].range.start.line == 16, "the verifier names the line")
  assert(#diagnostics_after(set_line(16, "    S_NOP 0, implicit %8, implicit %9")) == 0)

  contains(ask("textDocument/hover", at(11, 20)).contents.value, "vaddr")
  local value = ask("textDocument/hover", at(17, 26)).contents.value
  for _, part in ipairs({ "%7: vgpr_32", "$vgpr", "spills to scratch" }) do contains(value, part) end

  assert(ask("textDocument/definition", at(17, 26))[1].range.start.line == 11)
  assert(ask("textDocument/definition", at(14, 16))[1].range.start.line == 15)
  assert(#ask("textDocument/references", at(17, 26)) == 3)
  assert(ask("textDocument/documentSymbol")[1].children[2].name == "bb.1")
  assert(#ask("textDocument/foldingRange") == 4)
  assert(#ask("textDocument/semanticTokens/full").data > 100)

  local hints = vim.inspect(ask("textDocument/inlayHint", { range = { start = at(0, 0).position, ["end"] = at(19, 0).position } }))
  contains(hints, "%stack.0")
  contains(hints, "live v3")
  local lenses = ask("textDocument/codeLens")
  contains(lenses[1].command.title, "B scratch")
  ask("workspace/executeCommand", lenses[1].command)
  contains(shown, "BUFFER_STORE_DWORD")
  ask("workspace/executeCommand", lenses[2].command)
  contains(shown, "@@ sum: greedy,2 @@")
  contains(lenses[3].command.title, "proved")

  local edit = ask("textDocument/rename", vim.tbl_extend("keep", at(17, 26), { newName = "first" }))
  vim.lsp.util.apply_workspace_edit(edit, "utf-16")
  contains(ask("textDocument/hover", at(16, 26)).contents.value, "%first: vgpr_32")
  client.stop()
end

local passed, failure = xpcall(main, debug.traceback)
io.stdout:write(passed and "neovim: 1 passed, 0 failed\n" or failure .. "\n")
vim.cmd(passed and "qall!" or "cquit")
