//! Attributes of functions, calls, parameters and results.

use std::sync::Arc;

use crate::{TypeId, keywords::keywords};

keywords! {
    /// An attribute that is a keyword, with or without an argument.
    Attr:
    Align "align", AllocAlign "allocalign",
    AllocKind "allockind", AllocPtr "allocptr",
    AllocSize "allocsize", AlwaysInline "alwaysinline",
    ArgMemOnly "argmemonly", Builtin "builtin",
    ByRef "byref", ByVal "byval",
    Captures "captures", Cold "cold",
    Convergent "convergent", CoroElideSafe "coro_elide_safe",
    CoroOnlyDestroyWhenComplete "coro_only_destroy_when_complete", DeadOnReturn "dead_on_return",
    DeadOnUnwind "dead_on_unwind", DenormalFpEnv "denormal_fpenv",
    Dereferenceable "dereferenceable", DereferenceableOrNull "dereferenceable_or_null",
    DisableSanitizerInstrumentation "disable_sanitizer_instrumentation", ElementType "elementtype",
    Flatten "flatten", FnRetThunkExtern "fn_ret_thunk_extern",
    Hot "hot", HybridPatchable "hybrid_patchable",
    ImmArg "immarg", InaccessibleMemOnly "inaccessiblememonly",
    InaccessibleMemOrArgMemOnly "inaccessiblemem_or_argmemonly", InAlloca "inalloca",
    Initializes "initializes", InlineHint "inlinehint",
    InReg "inreg", JumpTable "jumptable",
    Memory "memory", MinSize "minsize",
    MustProgress "mustprogress", Naked "naked",
    Nest "nest", NoAlias "noalias",
    NoBuiltin "nobuiltin", NoCallback "nocallback",
    NoCapture "nocapture", NoCfCheck "nocf_check",
    NoCreateUndefOrPoison "nocreateundeforpoison", NoDivergenceSource "nodivergencesource",
    NoDuplicate "noduplicate", NoExt "noext",
    NoFpClass "nofpclass", NoFree "nofree",
    NoImplicitFloat "noimplicitfloat", NoInline "noinline",
    NoIpa "noipa", NoMerge "nomerge",
    NonLazyBind "nonlazybind", NonNull "nonnull",
    NoOutline "nooutline", NoProfile "noprofile",
    NoRecurse "norecurse", NoRedZone "noredzone",
    NoReturn "noreturn", NoSanitizeBounds "nosanitize_bounds",
    NoSanitizeCoverage "nosanitize_coverage", NoSync "nosync",
    NoUndef "noundef", NoUnwind "nounwind",
    NullPointerIsValid "null_pointer_is_valid", OptDebug "optdebug",
    OptForFuzzing "optforfuzzing", OptNone "optnone",
    OptSize "optsize", Preallocated "preallocated",
    PresplitCoroutine "presplitcoroutine", Range "range",
    ReadNone "readnone", ReadOnly "readonly",
    Returned "returned", ReturnsTwice "returns_twice",
    SafeStack "safestack", SanitizeAddress "sanitize_address",
    SanitizeAllocToken "sanitize_alloc_token", SanitizeHwAddress "sanitize_hwaddress",
    SanitizeMemory "sanitize_memory", SanitizeMemTag "sanitize_memtag",
    SanitizeNumericalStability "sanitize_numerical_stability", SanitizeRealtime "sanitize_realtime",
    SanitizeRealtimeBlocking "sanitize_realtime_blocking", SanitizeThread "sanitize_thread",
    SanitizeType "sanitize_type", ShadowCallStack "shadowcallstack",
    SignExt "signext", SkipProfile "skipprofile",
    Speculatable "speculatable", SpeculativeLoadHardening "speculative_load_hardening",
    Ssp "ssp", SspReq "sspreq",
    SspStrong "sspstrong", StackAlign "alignstack",
    StrictFp "strictfp", StructRet "sret",
    SwiftAsync "swiftasync", SwiftError "swifterror",
    SwiftSelf "swiftself", UwTable "uwtable",
    VScaleRange "vscale_range", WillReturn "willreturn",
    Writable "writable", WriteOnly "writeonly",
    ZeroExt "zeroext",
}

/// An attribute's argument.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Argument {
    Int(Attr, u64),
    Type(Attr, TypeId),
    /// What stands between the parentheses of `memory(…)`, `range(…)` and their like.
    Text(Attr, Box<str>),
    String(Box<str>, Box<str>),
}

/// The attributes at one position. Cloning is cheap.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Attributes {
    present: [u64; 2],
    /// Where one is given twice, the later counts.
    arguments: Option<Arc<Vec<Argument>>>,
}

impl Attributes {
    /// No attributes.
    pub const EMPTY: Self = Self { present: [0; 2], arguments: None };

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// Whether a keyword attribute is present.
    pub fn has(&self, attr: Attr) -> bool {
        self.present[attr as usize / 64] >> (attr as usize % 64) & 1 != 0
    }

    fn latest_first(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().flat_map(|arguments| arguments.iter().rev())
    }

    /// The number in `align 4`, `dereferenceable(16)` and their like.
    pub fn int(&self, attr: Attr) -> Option<u64> {
        self.latest_first().find_map(|argument| match *argument {
            Argument::Int(name, value) if name == attr => Some(value),
            _ => None,
        })
    }

    /// The type in `byval(…)`, `byref(…)`, `sret(…)` and their like.
    pub fn ty(&self, attr: Attr) -> Option<TypeId> {
        self.latest_first().find_map(|argument| match *argument {
            Argument::Type(name, ty) if name == attr => Some(ty),
            _ => None,
        })
    }

    /// The text between the parentheses of `memory(…)`, `range(…)`, `captures(…)` and their like.
    pub fn text(&self, attr: Attr) -> Option<&str> {
        self.latest_first().find_map(|argument| match argument {
            Argument::Text(name, text) if *name == attr => Some(&**text),
            _ => None,
        })
    }

    /// The value of `"key"="value"`. It is empty for a bare `"key"`.
    pub fn string(&self, key: &str) -> Option<&str> {
        self.strings().find_map(|(name, value)| (name == key).then_some(value))
    }

    /// Whether `"key"` is present, with or without a value.
    pub fn has_string(&self, key: &str) -> bool {
        self.string(key).is_some()
    }

    /// Every `"key"="value"`, the last written first.
    pub fn strings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.latest_first().filter_map(|argument| match argument {
            Argument::String(key, value) => Some((&**key, &**value)),
            _ => None,
        })
    }

    /// Adds a keyword attribute that has no argument.
    pub fn insert(&mut self, attr: Attr) {
        self.present[attr as usize / 64] |= 1 << (attr as usize % 64);
    }

    /// Sets `"key"="value"`.
    pub fn insert_string(&mut self, key: &str, value: &str) {
        self.push(Argument::String(key.into(), value.into()));
    }

    pub(crate) fn push(&mut self, argument: Argument) {
        Arc::make_mut(self.arguments.get_or_insert_default()).push(argument);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.present = [self.present[0] | other.present[0], self.present[1] | other.present[1]];
        match (&mut self.arguments, &other.arguments) {
            (Some(mine), Some(theirs)) => Arc::make_mut(mine).extend(theirs.iter().cloned()),
            (mine @ None, theirs) => mine.clone_from(theirs),
            (Some(_), None) => {}
        }
    }
}
