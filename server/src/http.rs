//! The listener: JSON-RPC by POST and WebSocket, health, metrics and the workbench, on one port.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use futures_util::TryStreamExt;
use jsonrpsee::server::{
    BatchRequestConfig, Methods, Server, ServerConfig, StopHandle, TowerServiceBuilder, stop_channel, ws,
};
use mird_protocol::Error;
use tokio::sync::Semaphore;
use tower::layer::util::Identity;
use tower::{Service as _, ServiceExt};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::CorsLayer;

use crate::access::{Access, bearer_protocol};
use crate::rpc::Connection;
use crate::{Limits, Listen, Service};

/// How often idle sessions are looked for.
const SWEEP_PERIOD: Duration = Duration::from_secs(30);

/// How long the body of a refused request is read.
const DISCARD_TIME: Duration = Duration::from_secs(30);

struct Gateway {
    service: Arc<Service>,
    access: Access,
    rpc: TowerServiceBuilder<Identity, Identity>,
    methods: Methods,
    stop: StopHandle,
    /// The kibibytes of HTTP requests that may be in memory at once.
    reading: Semaphore,
}

/// Serves until SIGTERM or Ctrl-C, then lets running calls finish. `listening` is told the address.
pub async fn serve(
    service: Service,
    listen: &Listen,
    listening: impl FnOnce(std::net::SocketAddr),
) -> Result<(), String> {
    let access = Access::new(listen)?;
    let origins =
        listen.allow_origin.iter().map(|origin| origin.parse().map_err(|_| format!("'{origin}' is not an origin")));
    let cors = CorsLayer::new()
        .allow_origin(origins.collect::<Result<Vec<HeaderValue>, _>>()?)
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE]);
    let cannot_listen = |error| format!("cannot listen on {}: {error}", listen.listen);
    let listener = tokio::net::TcpListener::bind(listen.listen).await.map_err(cannot_listen)?;
    let interrupted = shutdown_signal().map_err(cannot_listen)?;
    listening(listener.local_addr().map_err(cannot_listen)?);

    let service = Arc::new(service);
    let sweeper = tokio::spawn(sweep(service.clone()));
    let (stop, sockets) = stop_channel();
    let limits = &service.limits;
    let gateway = Arc::new(Gateway {
        access,
        rpc: Server::builder().set_config(rpc_config(limits)).to_service_builder(),
        methods: crate::rpc::methods(service.clone()).into(),
        stop,
        reading: Semaphore::new(limits.max_held_bytes.max(limits.max_request_bytes).0.div_ceil(1024) as usize),
        service,
    });
    let routes = Router::new()
        .route("/metrics", get(metrics))
        .with_state(gateway.clone())
        .fallback(get(workbench))
        .layer(middleware::from_fn_with_state(gateway, route))
        .route("/healthz", get(async || "ok\n"))
        .layer(cors)
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest));
    let listener = listener.tap_io(|socket| _ = socket.set_nodelay(true));
    let closing = sockets.clone();
    let stopping = async move {
        interrupted.await;
        tracing::info!("finishing the running calls");
        _ = closing.stop();
    };
    axum::serve(listener, routes).with_graceful_shutdown(stopping).await.map_err(cannot_listen)?;
    sockets.stopped().await;
    sweeper.abort();
    Ok(())
}

fn rpc_config(limits: &Limits) -> ServerConfig {
    let bytes = u32::try_from(limits.max_request_bytes.0).unwrap_or(u32::MAX);
    ServerConfig::builder()
        .max_request_body_size(bytes)
        .max_response_body_size(bytes.max(1 << 30))
        .max_connections(limits.max_connections)
        .set_batch_request_config(BatchRequestConfig::Limit(limits.max_batch))
        .build()
}

#[cfg(unix)]
fn shutdown_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn shutdown_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

async fn sweep(service: Arc<Service>) {
    loop {
        tokio::time::sleep(SWEEP_PERIOD).await;
        if let Err(error) = service.store.sweep().await {
            tracing::warn!(%error, "idle sessions were not removed");
        }
    }
}

fn unauthorized() -> Response {
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], "this server needs a bearer token\n")
        .into_response()
}

/// A JSON-RPC error for a request that is refused before it is read.
fn refusal(status: StatusCode, error: Error) -> Response {
    let body = serde_json::json!({"jsonrpc": "2.0", "id": null, "error": {"code": error.code(), "message": error.message, "data": error.data}});
    (status, [(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}

/// Refuses a request at once, and discards its body meanwhile. A client that is still sending would otherwise
/// see a broken connection rather than the reason.
fn turn_away(request: Request, response: Response) -> Response {
    let discard = request.into_body().into_data_stream().try_for_each(|_| async { Ok(()) });
    tokio::spawn(tokio::time::timeout(DISCARD_TIME, discard));
    response
}

async fn metrics(State(gateway): State<Arc<Gateway>>, request: Request) -> Response {
    if !gateway.access.is_authorized(request.headers()) {
        return unauthorized();
    }
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, format)], gateway.service.metrics_text().await).into_response()
}

/// The workbench's files hold nothing of any user's, so they need no token.
async fn workbench(request: Request) -> Response {
    let Some((media_type, content)) = mird_web::file(request.uri().path()) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, mird_web::CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, content).into_response()
}

async fn route(State(gateway): State<Arc<Gateway>>, request: Request, pages: Next) -> Response {
    let is_socket = ws::is_upgrade_request(&request);
    match gateway.access.check_site(request.headers()) {
        Err(reason) => turn_away(request, (StatusCode::FORBIDDEN, format!("{reason}\n")).into_response()),
        Ok(()) if !is_socket && request.method() != Method::POST => pages.run(request).await,
        Ok(()) if !gateway.access.is_authorized(request.headers()) => turn_away(request, unauthorized()),
        Ok(()) if is_socket => gateway.open_socket(request).await,
        Ok(()) => gateway.post(request).await,
    }
}

impl Gateway {
    async fn post(&self, request: Request) -> Response {
        let limits = &self.service.limits;
        let declared =
            request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        let bytes: u64 = declared.unwrap_or(limits.max_request_bytes.0);
        if bytes > limits.max_request_bytes.0 {
            return turn_away(
                request,
                refusal(StatusCode::PAYLOAD_TOO_LARGE, Error::limit("--max-request-bytes", limits.max_request_bytes)),
            );
        }
        let Ok(_room) = self.reading.try_acquire_many(u32::try_from(bytes / 1024).unwrap_or(u32::MAX)) else {
            return turn_away(
                request,
                refusal(StatusCode::SERVICE_UNAVAILABLE, Error::limit("--max-held-bytes", limits.max_held_bytes)),
            );
        };
        finish(self.rpc.clone().build(self.methods.clone(), self.stop.clone()).oneshot(request).await)
    }

    async fn open_socket(&self, mut request: Request) -> Response {
        let mut rpc = self.rpc.clone().build(self.methods.clone(), self.stop.clone());
        let (connection, closed) = (Connection::default(), rpc.on_session_closed());
        request.extensions_mut().insert(connection.clone());
        let protocol = bearer_protocol(request.headers()).and_then(|protocol| HeaderValue::from_str(protocol).ok());
        let mut response = finish(rpc.call(request).await);
        response.headers_mut().extend(protocol.map(|protocol| (header::SEC_WEBSOCKET_PROTOCOL, protocol)));
        tokio::spawn(async move {
            closed.await;
            connection.0.cancel();
        });
        response
    }
}

fn finish(answered: Result<jsonrpsee::server::HttpResponse, tower::BoxError>) -> Response {
    answered.map_or_else(
        |error| (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        |response| response.map(Body::new),
    )
}
