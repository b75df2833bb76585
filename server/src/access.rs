//! Decides whom the daemon answers: by host, origin and token.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, SEC_WEBSOCKET_PROTOCOL};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use base64::Engine as _;

use crate::Listen;

/// A browser cannot set headers on a WebSocket, so it offers this subprotocol with the token in base64url.
const BEARER_PROTOCOL: &str = "mird.bearer.";

pub(crate) struct Access {
    /// Hashes compare in constant time.
    token: Option<blake3::Hash>,
    /// `None` takes any host: the daemon is meant to be reached from elsewhere, and has a token.
    hosts: Option<Vec<String>>,
    origins: Vec<String>,
}

fn header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl Access {
    pub fn new(listen: &Listen) -> Result<Access, String> {
        let from_file = listen.token_file.as_ref().map(|path| {
            std::fs::read_to_string(path)
                .map_err(|error| format!("cannot read the token from {}: {error}", path.display()))
        });
        let token = from_file.transpose()?.or_else(|| std::env::var("MIRD_TOKEN").ok());
        let token = token.as_deref().map(|token| token.trim_start_matches('\u{feff}').trim());
        let is_local = listen.listen.ip().is_loopback();
        match token {
            Some("") => Err("the token is empty".into()),
            None if !is_local => {
                Err(format!("listening on {} needs a token: set MIRD_TOKEN or --token-file", listen.listen))
            }
            _ => Ok(Access {
                token: token.map(|token| blake3::hash(token.as_bytes())),
                hosts: (is_local || !listen.allow_host.is_empty()).then(|| listen.allow_host.clone()),
                origins: listen.allow_origin.clone(),
            }),
        }
    }

    /// Refuses what a foreign page could make a browser send, directly or by rebinding its name.
    pub fn check_site(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let authority: Authority =
            header(headers, HOST).and_then(|host| host.parse().ok()).ok_or("the request has no Host")?;
        let host = authority.host().trim_matches(['[', ']']);
        let is_local = host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        if !is_local
            && self.hosts.as_ref().is_some_and(|hosts| !hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(host)))
        {
            return Err("this Host is not allowed; see --allow-host");
        }
        let is_own = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, site)| site.eq_ignore_ascii_case(authority.as_str()))
        };
        match header(headers, ORIGIN) {
            Some(origin) if !is_own(origin) && !self.origins.iter().any(|allowed| allowed == origin) => {
                Err("this Origin is not allowed; see --allow-origin")
            }
            _ => Ok(()),
        }
    }

    pub fn is_authorized(&self, headers: &HeaderMap) -> bool {
        let bearer = header(headers, AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let offered =
            || base64::prelude::BASE64_URL_SAFE_NO_PAD.decode(&bearer_protocol(headers)?[BEARER_PROTOCOL.len()..]).ok();
        let given = bearer.map(|(_, token)| token.trim().as_bytes().to_vec()).or_else(offered);
        self.token.is_none() || self.token == given.map(|token| blake3::hash(&token))
    }
}

/// The subprotocol in which a browser offered a token.
pub(crate) fn bearer_protocol(headers: &HeaderMap) -> Option<&str> {
    header(headers, SEC_WEBSOCKET_PROTOCOL)?
        .split(',')
        .map(str::trim)
        .find(|protocol| protocol.starts_with(BEARER_PROTOCOL))
}
