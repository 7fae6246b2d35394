//! What the HTTP port answers.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Request, StatusCode, Uri};
use serde_json::{Value, json};

use super::files::{Contents, Folder};
use crate::description::{self, Welcome};
use crate::metrics::Metrics;
use crate::transports::Answerer;
use crate::{Config, Control, Description, Mint, lock};

const MAX_BODY_BYTES: usize = 32 << 10;
const GUEST_TOKEN_LIFETIME: Duration = Duration::from_mins(1);
/// A server that has not ticked for this long is not healthy.
const STALL: Duration = Duration::from_secs(5);

pub type Response = hyper::Response<Either<Full<Bytes>, Contents>>;
pub type Refusal = (StatusCode, String);

/// All that a request can read or change.
pub struct Routes {
    pub config: Config,
    pub description: Mutex<Description>,
    pub metrics: Arc<Mutex<Metrics>>,
    pub control: Control,
    pub mint: Mutex<Mint>,
    pub answerer: Option<Answerer>,
    pub folder: Option<Folder>,
}

impl Routes {
    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let origin = request.headers().get(header::ORIGIN).cloned();
        let is_welcome = origin.as_ref().is_none_or(|origin| self.welcomes(origin));
        let mut response = (self.route(request, is_welcome).await)
            .unwrap_or_else(|(status, cause)| json(status, &json!({"error": cause})));
        let (headers, fixed) = (response.headers_mut(), HeaderValue::from_static);
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, fixed("nosniff"));
        headers.insert(header::VARY, fixed("origin"));
        (headers.entry(header::CACHE_CONTROL)).or_insert(fixed("no-store"));
        if let Some(origin) = origin.filter(|_| is_welcome) {
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, fixed("content-type"));
        }
        response
    }

    /// Whether a page may join. Without this, any site could have its visitors join a server on their own
    /// machine. The `Host` header does not count, since a site can point its name at any address.
    fn welcomes(&self, origin: &HeaderValue) -> bool {
        let (config, origin) = (&self.config, Uri::try_from(origin.as_bytes()).ok());
        let host = origin.as_ref().and_then(Uri::host).unwrap_or_default();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let mut names = config.http.origins.iter().chain(&config.host);
        host == "localhost"
            || address.is_ok_and(|it| it.is_loopback() || it == config.address().ip())
            || names.any(|name| name == "*" || name.eq_ignore_ascii_case(host))
    }

    async fn route(
        &self,
        request: Request<Incoming>,
        is_welcome: bool,
    ) -> Result<Response, Refusal> {
        let (head, body) = request.into_parts();
        match (head.method.as_str(), head.uri.path()) {
            ("OPTIONS", _) => Ok(reply(StatusCode::NO_CONTENT, "text/plain", String::new())),
            ("POST", _) if !is_welcome => refuse(
                StatusCode::FORBIDDEN,
                "this page's site is not in `http.origins`",
            ),
            ("POST", "/join") => self.join(&read(body).await?),
            ("POST", "/webrtc") => {
                let Some(answer) = &self.answerer else {
                    return refuse(StatusCode::NOT_FOUND, "the server does not take webrtc");
                };
                let answer = answer(&String::from_utf8_lossy(&read(body).await?))?;
                Ok(reply(StatusCode::OK, "application/sdp", answer))
            }
            (_, "/join" | "/webrtc") => Ok(only("POST")),
            ("GET" | "HEAD", "/health") => Ok(self.health()),
            ("GET" | "HEAD", "/server") => {
                Ok(json(StatusCode::OK, &json!(*lock(&self.description))))
            }
            ("GET" | "HEAD", "/metrics") => {
                let metrics = lock(&self.metrics).clone();
                let page = metrics.render(&lock(&self.description), self.control.is_draining());
                Ok(reply(
                    StatusCode::OK,
                    "text/plain; version=0.0.4; charset=utf-8",
                    page,
                ))
            }
            ("GET" | "HEAD", _) => match &self.folder {
                Some(folder) => folder.serve(&head).await,
                None => refuse(
                    StatusCode::NOT_FOUND,
                    "there are /health, /metrics, /server and /join",
                ),
            },
            _ => Ok(only("GET, HEAD")),
        }
    }

    fn health(&self) -> Response {
        let metrics = lock(&self.metrics);
        let (code, status) = if metrics.last_tick_at.is_some_and(|at| at.elapsed() > STALL) {
            (StatusCode::SERVICE_UNAVAILABLE, "stalled")
        } else if self.control.is_draining() {
            (StatusCode::SERVICE_UNAVAILABLE, "draining")
        } else {
            (StatusCode::OK, "ok")
        };
        let (tick, players) = (metrics.ticks, metrics.players);
        json(
            code,
            &json!({"status": status, "tick": tick, "players": players}),
        )
    }

    fn join(&self, body: &[u8]) -> Result<Response, Refusal> {
        if !self.config.allows_guests() {
            let cause = "the server takes no guests: ask its operator for a token";
            return refuse(StatusCode::FORBIDDEN, cause);
        } else if self.control.is_draining() {
            return refuse(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server is shutting down",
            );
        } else if lock(&self.metrics).players >= self.config.max_players {
            return refuse(StatusCode::SERVICE_UNAVAILABLE, "the server is full");
        }
        let request = match body.trim_ascii() {
            [] => description::Request::default(),
            body => serde_json::from_slice(body).or_else(|error| {
                refuse(
                    StatusCode::BAD_REQUEST,
                    format_args!("the body is refused: {error}"),
                )
            })?,
        };
        let client =
            Mint::guest_id().or_else(|it| refuse(StatusCode::INTERNAL_SERVER_ERROR, it))?;
        let token = (lock(&self.mint).mint(client, &request.name, GUEST_TOKEN_LIFETIME))
            .or_else(|error| refuse(StatusCode::BAD_REQUEST, error))?;
        lock(&self.metrics).guest_tokens += 1;
        let welcome = Welcome {
            description: lock(&self.description).clone(),
            client,
            token: token.to_string(),
        };
        Ok(json(StatusCode::OK, &json!(welcome)))
    }
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let body = Limited::new(body, MAX_BODY_BYTES).collect();
    match tokio::time::timeout(super::PATIENCE, body).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(_)) => refuse(
            StatusCode::PAYLOAD_TOO_LARGE,
            "the body is cut short, or over 32 KiB",
        ),
        Err(_) => refuse(StatusCode::REQUEST_TIMEOUT, "the body did not come in 10 s"),
    }
}

pub fn refuse<T>(status: StatusCode, cause: impl std::fmt::Display) -> Result<T, Refusal> {
    Err((status, cause.to_string()))
}

pub fn reply(status: StatusCode, kind: &'static str, body: String) -> Response {
    let mut response = Response::new(Either::Left(body.into()));
    *response.status_mut() = status;
    (response.headers_mut()).insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

fn json(status: StatusCode, value: &Value) -> Response {
    reply(status, "application/json", format!("{value}\n"))
}

fn only(methods: &'static str) -> Response {
    let error = json!({"error": format!("this path takes only {methods}")});
    let mut response = json(StatusCode::METHOD_NOT_ALLOWED, &error);
    (response.headers_mut()).insert(header::ALLOW, HeaderValue::from_static(methods));
    response
}
