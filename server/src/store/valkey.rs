//! Sessions and results in Valkey or Redis.
//!
//! A session is the hash `mird:session:ID`, and the sorted set `mird:sessions` holds when each expires.
//! Each operation is one script, so replicas see it whole or not at all.

use std::time::Duration;

use bytes::Bytes;
use mird_protocol::Result;
use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Cmd, FromRedisValue};
use tokio::sync::OnceCell;

use super::{Write, unreachable_store};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(20);

/// Starts every script. The keys are the session and the index, and the arguments its id and idle time.
const PRELUDE: &str = "
    local now = tonumber(redis.call('TIME')[1])
    local function touch()
        if redis.call('EXPIRE', KEYS[1], ARGV[2]) == 1 then redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1]) end
    end
    local function count()
        redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, now)
        return redis.call('ZCARD', KEYS[2])
    end
";
const CREATE: &str = "
    if count() >= tonumber(ARGV[4]) then return 0 end
    redis.call('HSET', KEYS[1], 'manifest', ARGV[3])
    touch()
    return 1";
const READ: &str = "touch() return redis.call('HGET', KEYS[1], ARGV[3])";
/// After the old manifest come names and contents. A sealed record is never empty, so that means deletion.
const COMMIT: &str = "
    if redis.call('HGET', KEYS[1], 'manifest') ~= ARGV[3] then return 0 end
    for i = 4, #ARGV, 2 do
        if ARGV[i + 1] == '' then redis.call('HDEL', KEYS[1], ARGV[i]) else redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
    end
    touch()
    return 1";
const REMOVE: &str = "redis.call('ZREM', KEYS[2], ARGV[1]) return redis.call('DEL', KEYS[1])";
const SWEEP: &str = "return count()";

pub(super) struct Valkey {
    client: redis::Client,
    connection: OnceCell<ConnectionManager>,
    idle_seconds: u64,
}

impl Valkey {
    /// Connects on first use, so a daemon starts while the store is down.
    pub fn open(url: &str, idle: Duration) -> Result<Valkey> {
        let client = redis::Client::open(url).map_err(unreachable_store)?;
        Ok(Valkey { client, connection: OnceCell::new(), idle_seconds: idle.as_secs().max(1) })
    }

    async fn send<T: FromRedisValue>(&self, command: &Cmd) -> Result<T> {
        let settings = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(CONNECT_TIMEOUT)
            .set_response_timeout(RESPONSE_TIMEOUT);
        let connect = || ConnectionManager::new_with_config(self.client.clone(), settings);
        let mut connection = self.connection.get_or_try_init(connect).await.map_err(unreachable_store)?.clone();
        command.query_async(&mut connection).await.map_err(unreachable_store)
    }

    fn script(&self, body: &str, session: &str) -> Cmd {
        let mut command = redis::cmd("EVAL");
        command.arg([PRELUDE, body].concat()).arg(2).arg(format!("mird:session:{session}")).arg("mird:sessions");
        command.arg(session).arg(self.idle_seconds);
        command
    }

    pub async fn create(&self, session: &str, manifest: Bytes, most: u32) -> Result<bool> {
        self.send(self.script(CREATE, session).arg(&manifest[..]).arg(most)).await
    }

    pub async fn read(&self, session: &str, name: &str) -> Result<Option<Bytes>> {
        Ok(self.send::<Option<Vec<u8>>>(self.script(READ, session).arg(name)).await?.map(Bytes::from))
    }

    pub async fn commit(&self, session: &str, old: Bytes, writes: Vec<Write>) -> Result<bool> {
        let mut command = self.script(COMMIT, session);
        command.arg(&old[..]);
        for (name, content) in &writes {
            command.arg(name).arg(content.as_deref().unwrap_or_default());
        }
        self.send(&command).await
    }

    pub async fn remove(&self, session: &str) -> Result<bool> {
        self.send(&self.script(REMOVE, session)).await
    }

    pub async fn sweep(&self) -> Result<usize> {
        self.send(&self.script(SWEEP, "")).await
    }

    pub async fn result(&self, name: &str) -> Result<Option<Bytes>> {
        let key = format!("mird:result:{name}");
        Ok(self
            .send::<Option<Vec<u8>>>(redis::cmd("GETEX").arg(key).arg("EX").arg(self.idle_seconds))
            .await?
            .map(Bytes::from))
    }

    pub async fn keep_result(&self, name: &str, record: Bytes) -> Result<()> {
        self.send(&Cmd::set_ex(format!("mird:result:{name}"), &record[..], self.idle_seconds)).await
    }
}
