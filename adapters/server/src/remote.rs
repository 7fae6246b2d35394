//! A client's way in: asks a server's HTTP port how to join.

use std::error::Error as StdError;
use std::fmt::{self, Display};
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::{Method, Request, StatusCode, Uri, header};
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use sinew_link::ConnectToken;
use tokio::net::TcpStream;

use crate::description::{self, Welcome};
use crate::{AnyDialer, Config, Description, Error, Protocol};

const PATIENCE: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 64 << 10;

/// A server's HTTP port. Its calls block, for 10 s at most, and must not be made within a tokio runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    /// With brackets, if it is an address of IPv6.
    host: String,
    port: u16,
    /// What comes before each route, behind a proxy.
    prefix: String,
}

impl Remote {
    /// Takes an `http://` URL, or `HOST:PORT`, or a host that is on the default port.
    ///
    /// # Errors
    ///
    /// If it is none of those.
    pub fn new(url: &str) -> Result<Self, Error> {
        let refuse = || {
            let cause = "is not a server's address, such as http://127.0.0.1:7460";
            Error::setting(format_args!("{url:?} {cause}"))
        };
        let parts: Uri = url.parse().map_err(|_| refuse())?;
        let default_port = match parts.scheme_str() {
            None => Config::default().port,
            Some("http") => 80,
            Some("https") => {
                return Err(Error::setting("only http:// is spoken, and not https://"));
            }
            Some(_) => return Err(refuse()),
        };
        let (host, authority) = parts.host().zip(parts.authority()).ok_or_else(refuse)?;
        let port = parts
            .port_u16()
            .or((authority == host).then_some(default_port));
        Ok(Self {
            host: host.into(),
            port: port.ok_or_else(refuse)?,
            prefix: parts.path().trim_end_matches('/').into(),
        })
    }

    /// Asks how to reach its game.
    ///
    /// # Errors
    ///
    /// If it does not answer as a server does.
    pub fn describe(&self) -> Result<Description, Error> {
        self.json("/server", None)
    }

    /// Asks for a guest's token.
    ///
    /// # Errors
    ///
    /// If it does not answer, takes no guests, is full or is draining.
    pub fn join(&self, name: &str) -> Result<ConnectToken, Error> {
        let request = description::Request { name: name.into() };
        let body = serde_json::to_string(&request).map_err(|error| self.error(error))?;
        let welcome: Welcome = self.json("/join", Some(body))?;
        welcome.token.parse().map_err(|error| self.error(error))
    }

    /// A dialer for one of the transports in its description.
    ///
    /// # Errors
    ///
    /// If the server does not take that one, or it is not in this build.
    pub fn dialer(&self, of: &Description, protocol: Protocol) -> Result<AnyDialer, Error> {
        AnyDialer::to(self, of, protocol)
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        let (url, cause) = (self.to_string(), cause.to_string());
        Error::Remote { url, cause }
    }

    fn json<T: DeserializeOwned>(&self, path: &str, body: Option<String>) -> Result<T, Error> {
        serde_json::from_slice(&self.request(path, body)?)
            .map_err(|error| self.error(format_args!("it is not a Sinew server ({error})")))
    }

    /// With a body, it is a `POST`.
    pub(crate) fn request(&self, path: &str, body: Option<String>) -> Result<Bytes, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime.map_err(Error::System)?;
        let answer = async { tokio::time::timeout(PATIENCE, self.exchange(path, body)).await };
        let answer = runtime.block_on(answer);
        // A look-up of the name may still be under way.
        runtime.shutdown_background();
        let (status, body) = (answer.map_err(|_| self.error("it did not answer in 10 s"))?)
            .map_err(|error| self.error(format_args!("cannot reach it: {error}")))?;
        if status.is_success() {
            return Ok(body);
        }
        let body: serde_json::Value = serde_json::from_slice(&body).unwrap_or_default();
        Err(self.error(match body["error"].as_str() {
            Some(cause) => cause
                .chars()
                .filter(|it| !it.is_control())
                .take(200)
                .collect(),
            None => format!("it answered {status}"),
        }))
    }

    async fn exchange(
        &self,
        path: &str,
        body: Option<String>,
    ) -> Result<(StatusCode, Bytes), Box<dyn StdError + Send + Sync>> {
        let request = Request::builder()
            .method(if body.is_some() {
                Method::POST
            } else {
                Method::GET
            })
            .uri(format!("{}{path}", self.prefix))
            .header(header::HOST, format!("{}:{}", self.host, self.port))
            .body(Full::<Bytes>::from(body.unwrap_or_default()))?;
        let stream = TcpStream::connect((self.host.trim_matches(['[', ']']), self.port)).await?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let (head, body) = sender.send_request(request).await?.into_parts();
        let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await?;
        Ok((head.status, body.to_bytes()))
    }
}

impl Display for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "http://{}:{}{}",
            self.host, self.port, self.prefix
        )
    }
}
