//! Whom the daemon answers.

use serde_json::json;
use tungstenite::client::IntoClientRequest;

use crate::support::*;

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let daemon = Daemon::start(&["--allow-origin", "https://tools.example"]);
    let status = |name, value: &str| daemon.post(&request("server.info", json!({})), &[(name, value)]).0;
    assert_eq!(status("host", "elsewhere.example"), 403);
    assert_eq!(status("origin", "https://elsewhere.example"), 403);
    assert_eq!(status("origin", "null"), 403);
    assert_eq!(status("origin", &daemon.url), 200);
    assert_eq!(status("origin", "https://tools.example"), 200);
}

#[test]
fn a_token_guards_calls_sockets_and_metrics() {
    let daemon =
        Daemon::of(mird().args(["serve", "--listen", "127.0.0.1:0", "--log", "off"]).env("MIRD_TOKEN", "secret"));
    let status = |headers: &[(&str, &str)]| daemon.post(&request("server.info", json!({})), headers).0;
    assert_eq!(status(&[]), 401);
    assert_eq!(status(&[("authorization", "Bearer secrets")]), 401);
    assert_eq!(status(&[("authorization", "Bearer secret")]), 200);
    let get = |path| daemon.agent.get(format!("{}/{path}", daemon.url)).call().unwrap().status();
    assert_eq!((get("metrics").as_u16(), get("healthz").as_u16()), (401, 200));

    let connects = |protocol: &str| {
        let mut request = daemon.socket_url().into_client_request().unwrap();
        request.headers_mut().insert("sec-websocket-protocol", protocol.parse().unwrap());
        tungstenite::connect(request).is_ok()
    };
    assert!(tungstenite::connect(daemon.socket_url()).is_err());
    assert!(!connects("mird.bearer.d3Jvbmc"));
    assert!(connects("mird.bearer.c2VjcmV0"));
}

#[test]
fn it_will_not_listen_beyond_loopback_without_a_token() {
    let refused = mird().args(["serve", "--listen", "0.0.0.0:0"]).output().unwrap();
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("needs a token"));
}
