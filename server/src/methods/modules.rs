//! `session.*` and `module.*`.

use std::sync::Arc;

use base64::Engine as _;
use mird_protocol::{
    Done, Error, ErrorKind, Module, ModuleClose, ModuleEdit, ModuleFunction, ModuleList, ModuleOpen, ModuleSummary,
    Modules, Result, Session, SessionClose, SessionCreate, Target,
};

use crate::bridge::Input;
use crate::sessions::ModuleRecord;
use crate::{Handle, Service};

/// The longest name of a module, in bytes.
const MAX_NAME: usize = 4096;
/// The most edits in one call.
const MAX_EDITS: usize = 1000;

impl Handle for SessionCreate {
    async fn handle(self, service: &Service) -> Result<Session> {
        Ok(Session { session: service.create_session().await? })
    }
}

impl Handle for SessionClose {
    const IS_QUEUED: bool = false;

    async fn handle(self, service: &Service) -> Result<Done> {
        service.close_session(&self.session).await.map(|()| Done {})
    }
}

impl Handle for ModuleOpen {
    async fn handle(self, service: &Service) -> Result<Module> {
        if self.name.len() > MAX_NAME {
            return Err(Error::limit("bytes in a module's name", MAX_NAME));
        }
        service.manifest(&self.session).await?;
        let target = self.target.unwrap_or_default();
        let text = match (self.text, self.bitcode) {
            (Some(text), None) => text.into(),
            (None, Some(bitcode)) => mir_of_bitcode(service, &bitcode, &target).await?,
            _ => return Err(Error::new(ErrorKind::InvalidParams, "give either text or bitcode")),
        };
        replace(service, &self.session, self.name, text, &target, None).await
    }
}

async fn mir_of_bitcode(service: &Service, base64: &str, target: &Target) -> Result<Arc<String>> {
    let off = "bitcode needs the llc bridge (--llc PATH). Without it, give mird the output of: llvm-dis input.bc -o -";
    let bridge = service.bridge.as_ref().ok_or_else(|| Error::new(ErrorKind::Unsupported, off))?;
    crate::module::check_target(target)?;
    let bytes = base64::prelude::BASE64_STANDARD.decode(base64);
    let bytes =
        bytes.map_err(|error| Error::new(ErrorKind::InvalidParams, format!("bitcode is not base64: {error}")))?;
    let mut flags = crate::job::target_flags(target);
    flags.extend(["-O3".into(), format!("-stop-before={}", crate::job::cut(3))]);
    Ok(service.run_llc(bridge, flags, Input::Ir(bytes.into())).await?.mir.clone())
}

impl Handle for ModuleEdit {
    async fn handle(self, service: &Service) -> Result<Module> {
        if self.edits.len() > MAX_EDITS {
            return Err(Error::limit("edits in one call", MAX_EDITS));
        }
        let manifest = service.manifest(&self.session).await?;
        let record = manifest.module(&self.module)?;
        if self.version.is_some_and(|version| version != record.version) {
            return Err(conflict(&self.module));
        }
        let old = service.session_module(&self.session, record).await?;
        let text = service.pool.run(move |cancel| {
            let mut text = old.text().to_string();
            let wanted = self.edits.iter().take_while(|_| !cancel.load(std::sync::atomic::Ordering::Relaxed));
            wanted.into_iter().try_for_each(|edit| crate::edit::apply(&mut text, edit))?;
            Ok(text.into())
        });
        replace(service, &self.session, self.module, text.await?, &record.target, Some(&record.version)).await
    }
}

fn conflict(module: &str) -> Error {
    Error::new(ErrorKind::Conflict, format!("the module '{module}' has changed since the version that the edit is for"))
}

/// Makes `text` the module `name`, provided that it is still at the version `expected`.
async fn replace(
    service: &Service,
    session: &str,
    name: String,
    text: Arc<String>,
    target: &Target,
    expected: Option<&str>,
) -> Result<Module> {
    let module = service.open_module(text, target).await?;
    let facts = service.find_facts(&module).await?;
    let record = ModuleRecord {
        name,
        version: module.version.clone(),
        target: target.clone(),
        bytes: module.text().len() as u64,
    };
    let put = service.update(session, Some(&module), |manifest| {
        let old = manifest.modules.insert(record.name.clone(), record.clone());
        let is_as_expected = expected.is_none() || old.is_some_and(|old| Some(&*old.version) == expected);
        if is_as_expected { Ok(()) } else { Err(conflict(&record.name)) }
    });
    put.await?;
    let functions =
        facts.iter().zip(module.unit.members()).enumerate().map(|(index, (facts, member))| ModuleFunction {
            name: member.name.to_string(),
            line: (!member.range.is_empty()).then(|| module.line(index, 0)),
            instructions: facts.value.instructions,
            is_valid: facts.value.failure.is_none(),
            cached: facts.cached,
        });
    let failures = facts
        .iter()
        .enumerate()
        .filter_map(|(index, facts)| Some(module.diagnostic(index, facts.value.failure.as_ref()?)));
    Ok(Module {
        module: record.name,
        version: record.version,
        functions: functions.collect(),
        diagnostics: failures.collect(),
    })
}

impl Handle for ModuleList {
    async fn handle(self, service: &Service) -> Result<Modules> {
        let records = service.manifest(&self.session).await?.modules.into_values();
        let summary = |ModuleRecord { name, version, bytes, .. }| ModuleSummary { module: name, version, bytes };
        Ok(Modules { modules: records.map(summary).collect() })
    }
}

impl Handle for ModuleClose {
    const IS_QUEUED: bool = false;

    async fn handle(self, service: &Service) -> Result<Done> {
        let close = service.update(&self.session, None, |manifest| {
            manifest.module(&self.module)?;
            manifest.modules.remove(&self.module);
            manifest.runs.retain(|run| run.module.name != self.module);
            Ok(())
        });
        close.await.map(|()| Done {})
    }
}
