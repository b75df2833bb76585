//! Sessions and their modules.

use mird_report::data;

use crate::Diagnostic;

params! {
    /// Starts a session, which holds modules and recent runs until it is closed or idle for too long.
    pub struct SessionCreate {}

    /// Ends a session.
    pub struct SessionClose {
        /// The session.
        pub session: String,
    }

    /// The hardware to compile for. What is left out comes from the module's IR.
    #[derive(Eq, Hash)]
    pub struct Target {
        /// As llc's `-mtriple`.
        pub triple: Option<String>,
        /// As llc's `-mcpu`.
        pub cpu: Option<String>,
        /// As llc's `-mattr`.
        pub features: Option<String>,
    }

    /// Parses and verifies a module. The same name again replaces it, and keeps the results of what did not change.
    pub struct ModuleOpen {
        /// The session.
        pub session: String,
        /// A name for the module.
        pub name: String,
        /// MIR, or LLVM IR text.
        pub text: Option<String>,
        /// LLVM bitcode in base64, in place of `text`. It needs the llc bridge, which takes it to MIR at -O3.
        pub bitcode: Option<String>,
        /// The hardware.
        pub target: Option<Target>,
    }

    /// A place in a module's text.
    #[derive(Copy)]
    pub struct Position {
        /// The line, from 1.
        pub line: u32,
        /// The column in characters, from 1.
        pub column: u32,
    }

    /// The replacement of a range of text.
    pub struct TextEdit {
        /// The first character replaced.
        pub start: Position,
        /// The character after the last one replaced.
        pub end: Position,
        /// The new text.
        pub text: String,
    }

    /// Changes a module's text. Only the functions that it touches are parsed and compiled again.
    pub struct ModuleEdit {
        /// The session.
        pub session: String,
        /// The module.
        pub module: String,
        /// The changes, each applied to the result of the one before.
        pub edits: Vec<TextEdit>,
        /// The version that the edits were made for. If the module has another, nothing changes.
        pub version: Option<String>,
    }

    /// Lists a session's modules.
    pub struct ModuleList {
        /// The session.
        pub session: String,
    }

    /// Closes a module. Its runs expire.
    pub struct ModuleClose {
        /// The session.
        pub session: String,
        /// The module.
        pub module: String,
    }
}

data! {
    /// The answer of a call that has nothing to say.
    pub struct Done {}

    /// A new session.
    pub struct Session {
        /// Its id, which cannot be guessed.
        pub session: String,
    }

    /// An open module.
    pub struct Module {
        /// Its name.
        pub module: String,
        /// A hash of its text and target.
        pub version: String,
        /// Its functions.
        pub functions: Vec<ModuleFunction>,
        /// What is wrong with them.
        pub diagnostics: Vec<Diagnostic>,
    }

    /// One function of a module.
    pub struct ModuleFunction {
        /// Its name.
        pub name: String,
        /// The first line of its MIR, from 1.
        pub line: Option<u32>,
        /// Its machine instructions.
        pub instructions: u32,
        /// Whether it parses and verifies.
        pub is_valid: bool,
        /// Whether that was known already.
        pub cached: bool,
    }

    /// A session's modules.
    pub struct Modules {
        /// The modules, by name.
        pub modules: Vec<ModuleSummary>,
    }

    /// One module of a session.
    pub struct ModuleSummary {
        /// Its name.
        pub module: String,
        /// A hash of its text and target.
        pub version: String,
        /// The size of its text.
        pub bytes: u64,
    }
}
