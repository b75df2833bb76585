//! Errors and diagnostics.

use mird_report::data;

data! {
    /// How much a diagnostic matters.
    #[derive(Copy, Eq)]
    pub enum Severity {
        /// The function, or the module, has no result.
        #[default]
        Error,
        /// There is a result, but probably not the one wanted.
        Warning,
        /// A pass left something alone, and says why.
        Remark,
    }

    /// A finding about the input.
    pub struct Diagnostic {
        /// How much it matters.
        pub severity: Severity,
        /// What was found.
        pub message: String,
        /// The line of the module's text, from 1.
        pub line: Option<u32>,
        /// The column in characters, from 1.
        pub column: Option<u32>,
        /// The text of that line.
        pub excerpt: Option<String>,
        /// The function that it is in.
        pub function: Option<String>,
    }

    /// The cause of an error. Each has its own JSON-RPC code.
    #[derive(Copy, Eq)]
    pub enum ErrorKind {
        /// A parameter is missing, unknown or of the wrong form.
        #[default]
        InvalidParams = -32602,
        /// The session does not exist, or expired.
        UnknownSession = 1001,
        /// The session has no module of this name.
        UnknownModule = 1002,
        /// The session does not have this run, or no longer does. Run it again.
        RunExpired = 1003,
        /// The module has no function of this name.
        UnknownFunction = 1004,
        /// The function has no such value.
        UnknownValue = 1005,
        /// There is no pass of this name, or the run does not have it.
        UnknownPass = 1006,
        /// There is no such triple, CPU or feature.
        UnknownTarget = 1007,
        /// There is no such option.
        UnknownOption = 1008,
        /// The input cannot be read at all, or the function asked about has no result.
        BadInput = 1010,
        /// llc can do this and mird cannot.
        Unsupported = 1011,
        /// The llc bridge failed.
        Bridge = 1012,
        /// A stated limit was reached.
        Limit = 1020,
        /// The call's deadline passed.
        Timeout = 1021,
        /// The call was cancelled.
        Cancelled = 1022,
        /// The store cannot be reached, so nothing was changed.
        Store = 1030,
        /// The module changed since the version that the edit was made for.
        Conflict = 1031,
        /// mird has a bug.
        Internal = 1070,
    }

    /// The `data` of a JSON-RPC error.
    pub struct ErrorData {
        /// The cause.
        pub kind: ErrorKind,
        /// The name that is unknown, or the limit that was reached.
        pub name: Option<String>,
        /// The known name that is most like it.
        pub suggestion: Option<String>,
        /// What is wrong with the input.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub diagnostics: Vec<Diagnostic>,
    }

    /// A failed call.
    #[derive(thiserror::Error)]
    #[error("{message}")]
    pub struct Error {
        /// The cause in words.
        pub message: String,
        /// The cause as data.
        #[serde(default)]
        pub data: Box<ErrorData>,
    }
}

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error with only a cause.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { message: message.into(), data: Box::new(ErrorData { kind, ..ErrorData::default() }) }
    }

    /// An error for a name that is not known. `what` says what it should have named.
    pub fn unknown(kind: ErrorKind, what: &str, name: &str, suggestion: Option<&str>) -> Error {
        let name: String = name.chars().take(200).collect();
        let hint = suggestion.map(|nearest| format!("; did you mean '{nearest}'?")).unwrap_or_default();
        let mut error = Error::new(kind, format!("unknown {what} '{name}'{hint}"));
        (error.data.name, error.data.suggestion) = (Some(name), suggestion.map(str::to_owned));
        error
    }

    /// An error for a limit, which is named as the flag of `mird serve` that sets it.
    pub fn limit(flag: &str, value: impl std::fmt::Display) -> Error {
        let mut error = Error::new(ErrorKind::Limit, format!("over the limit {flag} ({value})"));
        error.data.name = Some(flag.into());
        error
    }

    /// An error that a diagnostic describes.
    pub fn of_diagnostic(kind: ErrorKind, diagnostic: Diagnostic) -> Error {
        let place = diagnostic.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let mut error = Error::new(kind, place + &diagnostic.message);
        error.data.diagnostics.push(diagnostic);
        error
    }

    /// The JSON-RPC error code.
    pub fn code(&self) -> i32 {
        self.data.kind as i32
    }
}
