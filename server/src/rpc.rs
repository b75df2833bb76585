//! Puts the service's methods on JSON-RPC.

use std::sync::Arc;
use std::time::Duration;

use jsonrpsee::types::{ErrorObjectOwned, Params};
use jsonrpsee::{Extensions, PendingSubscriptionSink, RpcModule};
use mird_protocol::*;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{Handle, Service};

/// Cancelled when the WebSocket that a call came on is closed. Over HTTP, the call's future is dropped instead.
#[derive(Clone, Default)]
pub(crate) struct Connection(pub CancellationToken);

pub(crate) fn methods(service: Arc<Service>) -> RpcModule<Service> {
    let mut module = RpcModule::from_arc(service);
    macro_rules! register {
        ($($name:literal: $params:ty => $answer:ty,)*) => { $(register::<$params>(&mut module);)* };
    }
    mird_protocol::for_each_method!(register);
    let added =
        module.register_subscription("pipeline.subscribe", "pipeline.progress", "pipeline.unsubscribe", subscribe);
    added.expect("method names are distinct");
    module
}

fn register<C: Handle>(module: &mut RpcModule<Service>) {
    let added = module.register_async_method(C::METHOD, |params, service, extensions| async move {
        let (call, timeout) = read::<C>(&params, &service).map_err(to_object)?;
        drop(params);
        let connection = extensions.get::<Connection>().cloned().unwrap_or_default();
        let answered = connection.0.run_until_cancelled(service.call(call, timeout)).await;
        answered
            .unwrap_or_else(|| Err(Error::new(ErrorKind::Cancelled, "the connection was closed")))
            .map_err(to_object)
    });
    added.expect("method names are distinct");
}

fn to_object(error: Error) -> ErrorObjectOwned {
    ErrorObjectOwned::owned(error.code(), error.message, Some(error.data))
}

fn depth(value: &Value) -> u32 {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A call's parameters, and its `timeoutMs`.
fn read<C: Call>(params: &Params<'_>, service: &Service) -> Result<(C, Option<Duration>)> {
    // serde's messages quote the value that it did not expect, which can be a whole module.
    let invalid = |message: String| Error::new(ErrorKind::InvalidParams, &message[..message.floor_char_boundary(600)]);
    let too_deep = || Error::limit("--max-nesting", service.limits.max_nesting);
    let mut fields = match serde_json::from_str(params.as_str().unwrap_or("{}")) {
        // The text is known to be JSON, so this is the parser's own bound on depth, or a lone surrogate.
        Err(error) if error.to_string().starts_with("recursion limit") => return Err(too_deep()),
        Err(error) => return Err(invalid(error.to_string())),
        Ok(value) if depth(&value) > service.limits.max_nesting => return Err(too_deep()),
        Ok(Value::Object(fields)) => fields,
        Ok(Value::Array(items)) if items.is_empty() => Default::default(),
        Ok(_) => return Err(invalid("parameters go by name, in an object".into())),
    };
    let timeout = fields.remove("timeoutMs").map(serde_json::from_value::<Option<u64>>).transpose();
    let timeout = timeout.map_err(|error| invalid(format!("timeoutMs: {error}")))?.flatten();
    let call = serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| invalid(error.to_string()))?;
    Ok((call, timeout.map(Duration::from_millis)))
}

/// `pipeline.subscribe`: a run that reports each function, and ends when the client unsubscribes.
async fn subscribe(params: Params<'static>, pending: PendingSubscriptionSink, service: Arc<Service>, _: Extensions) {
    let (call, timeout) = match read::<PipelineRun>(&params, &service) {
        Ok(read) => read,
        Err(error) => return pending.reject(to_object(error)).await,
    };
    let Ok(sink) = pending.accept().await else { return };
    let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
    let run = async move {
        let report = |progress| _ = sender.send(progress);
        let last =
            match service.supervise("pipeline.subscribe", true, timeout, Box::pin(service.run(call, &report))).await {
                Ok(run) => {
                    let total = run.functions.len() as u32;
                    Progress { done: total, total, result: Some(run), ..Progress::default() }
                }
                Err(error) => Progress { error: Some(error), ..Progress::default() },
            };
        report(last);
    };
    let forward = async {
        while let Some(progress) = receiver.recv().await {
            _ = sink.send(serde_json::value::to_raw_value(&progress).expect("progress is plain data")).await;
        }
    };
    tokio::select! {
        _ = async { tokio::join!(run, forward) } => {}
        () = sink.closed() => {}
    }
}
