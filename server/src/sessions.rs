//! What a session holds: the texts of its modules, and the recipes of its recent runs.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use bytes::Bytes;
use mird_pipeline::nearest;
use mird_protocol::{Error, ErrorKind, Result, Target};
use serde::{Deserialize, Serialize};

use crate::Service;
use crate::module::Module;
use crate::recipe::Recipe;
use crate::store::{MANIFEST, Write};

/// How many replaced versions of its modules a session keeps for the sake of recent runs.
const MAX_OLD_VERSIONS: usize = 8;

/// One version of a module. Its text is the session's record of the same name as `version`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ModuleRecord {
    pub name: String,
    pub version: String,
    pub target: Target,
    pub bytes: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RunRecord {
    pub id: String,
    pub module: ModuleRecord,
    pub recipe: Recipe,
}

/// The record that says what a session holds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub modules: BTreeMap<String, ModuleRecord>,
    /// The oldest first.
    pub runs: VecDeque<RunRecord>,
}

impl Manifest {
    pub fn module(&self, name: &str) -> Result<&ModuleRecord> {
        let unknown = || {
            Error::unknown(
                ErrorKind::UnknownModule,
                "module",
                name,
                nearest(name, self.modules.keys().map(String::as_str)),
            )
        };
        self.modules.get(name).ok_or_else(unknown)
    }

    pub fn run(&self, id: &str) -> Result<&RunRecord> {
        self.runs
            .iter()
            .find(|run| run.id == id)
            .ok_or_else(|| Error::unknown(ErrorKind::RunExpired, "or expired run", id, None))
    }

    /// The size of each text that is still needed, by version.
    fn texts(&self) -> HashMap<String, u64> {
        let records = self.modules.values().chain(self.runs.iter().map(|run| &run.module));
        records.map(|record| (record.version.clone(), record.bytes)).collect()
    }

    fn expire_runs(&mut self, most: usize) {
        while self.runs.len() > most || self.texts().len() > self.modules.len() + MAX_OLD_VERSIONS {
            self.runs.pop_front();
        }
    }

    fn to_bytes(&self) -> Bytes {
        serde_json::to_vec(self).expect("a manifest is plain data").into()
    }
}

fn unknown_session() -> Error {
    Error::new(ErrorKind::UnknownSession, "unknown or expired session; create one with session.create")
}

/// The id as the store may see it: nothing but one that this service could have made.
fn checked(session: &str) -> Result<&str> {
    Some(session)
        .filter(|id| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .ok_or_else(unknown_session)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Store, format!("the store holds a session that cannot be read: {cause}"))
}

impl Service {
    pub(crate) async fn create_session(&self) -> Result<String> {
        let session = uuid::Uuid::new_v4().simple().to_string();
        self.store.create(&session, Manifest::default().to_bytes(), self.limits.max_sessions).await?;
        Ok(session)
    }

    pub(crate) async fn close_session(&self, session: &str) -> Result<()> {
        self.store.remove(checked(session)?).await?.then_some(()).ok_or_else(unknown_session)
    }

    async fn read_manifest(&self, session: &str) -> Result<(Manifest, Bytes)> {
        let bytes = self.store.read(checked(session)?, MANIFEST).await?.ok_or_else(unknown_session)?;
        Ok((serde_json::from_slice(&bytes).map_err(damaged)?, bytes))
    }

    pub(crate) async fn manifest(&self, session: &str) -> Result<Manifest> {
        Ok(self.read_manifest(session).await?.0)
    }

    /// Changes a session, all or nothing. `module` is the one whose text the change may newly need.
    pub(crate) async fn update(
        &self,
        session: &str,
        module: Option<&Module>,
        change: impl Fn(&mut Manifest) -> Result<()>,
    ) -> Result<()> {
        loop {
            let (mut manifest, old) = self.read_manifest(session).await?;
            let had = manifest.texts();
            change(&mut manifest)?;
            manifest.expire_runs(self.limits.max_runs as usize);
            let needs = manifest.texts();
            if manifest.modules.len() > self.limits.max_modules as usize {
                return Err(Error::limit("--max-modules", self.limits.max_modules));
            }
            if needs.values().sum::<u64>() > self.limits.max_held_bytes.0.max(had.values().sum()) {
                return Err(Error::limit("--max-held-bytes", self.limits.max_held_bytes));
            }
            let added =
                module.filter(|module| needs.contains_key(&module.version) && !had.contains_key(&module.version));
            let added = added.map(|module| (module.version.clone(), Some(module.bytes())));
            let dropped: Vec<_> = had.into_keys().filter(|version| !needs.contains_key(version)).collect();
            let writes: Vec<Write> =
                added.into_iter().chain(dropped.iter().map(|version| (version.clone(), None))).collect();
            if self.store.commit(session, old, manifest.to_bytes(), writes).await? {
                for version in dropped {
                    self.cache.forget(Module::key(&version)).await;
                }
                return Ok(());
            }
        }
    }

    /// A module of a session, parsed again from its text if the cache has let it go.
    pub(crate) async fn session_module(&self, session: &str, record: &ModuleRecord) -> Result<Arc<Module>> {
        let text = async {
            let replaced = || Error::new(ErrorKind::Conflict, "the module was replaced during the call; call again");
            let bytes = self.store.read(session, &record.version).await?.ok_or_else(replaced)?;
            Ok(Arc::new(String::from_utf8(bytes.into()).map_err(damaged)?))
        };
        self.load_module(record.version.clone(), &record.target, text).await
    }
}
