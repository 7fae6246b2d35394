//! Serves the files of one folder, and none from outside it.

use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::UNIX_EPOCH;

use http_body_util::Either;
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Frame, SizeHint};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use percent_encoding::percent_decode_str;
use tokio::fs::{self, File};
use tokio::io::{AsyncRead, ReadBuf};

use super::routes::{Refusal, Response, refuse, reply};
use crate::{Config, Error, text};

const CHUNK_BYTES: u64 = 64 << 10;

/// A folder, with its links followed.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Refuses one in which the server keeps anything of its own.
    pub fn open(path: &Path, config: &Config) -> Result<Self, Error> {
        let root = (path.canonicalize()).map_err(|error| Error::reading(path, error))?;
        if !root.is_dir() {
            return Err(Error::file(path, "it is not a folder"));
        }
        let private = [
            config.key.as_ref(),
            config.tls.as_ref().map(|tls| &tls.key),
            config.save.file.as_ref(),
            config.recording.folder.as_ref(),
        ];
        let is_inside = |file: &&PathBuf| {
            // It may not exist yet, and nor may its folder.
            let nearest = file.ancestors().find_map(|it| it.canonicalize().ok());
            (nearest.or_else(|| Path::new(".").canonicalize().ok()))
                .is_some_and(|it| it.starts_with(&root))
        };
        match private.into_iter().flatten().find(is_inside) {
            Some(file) => Err(Error::file(
                file,
                "it is within `http.files`, from which anybody could fetch it",
            )),
            None => Ok(Self(root)),
        }
    }

    pub async fn serve(&self, request: &Parts) -> Result<Response, Refusal> {
        match self.find(request).await {
            Some(response) => Ok(response),
            None => refuse(StatusCode::NOT_FOUND, "there is no such file"),
        }
    }

    async fn find(&self, request: &Parts) -> Option<Response> {
        let asked = request.uri.path();
        let mut name = text::relative_path(&percent_decode_str(asked).decode_utf8().ok()?)?;
        if asked.ends_with('/') {
            name.push("index.html");
        }
        let path = fs::canonicalize(self.0.join(&name)).await.ok();
        let path = path.filter(|path| path.starts_with(&self.0))?;
        let about = fs::metadata(&path).await.ok()?;
        if about.is_dir() && !asked.ends_with('/') {
            // A page's relative links need the slash.
            let query = request.uri.query().map(|query| format!("?{query}"));
            let to = format!(
                "./{}/{}",
                asked.rsplit('/').next()?,
                query.unwrap_or_default()
            );
            let response = reply(StatusCode::TEMPORARY_REDIRECT, "text/plain", String::new());
            return with_header(response, header::LOCATION, &to);
        } else if !about.is_file() {
            return None;
        }

        let changed = about.modified().ok()?.duration_since(UNIX_EPOCH);
        let tag = format!(
            "\"{:x}-{:x}\"",
            about.len(),
            changed.unwrap_or_default().as_nanos()
        );
        let mut response = reply(StatusCode::NOT_MODIFIED, media_type(&name), String::new());
        if request
            .headers
            .get(header::IF_NONE_MATCH)
            .is_none_or(|known| *known != tag)
        {
            let (file, left) = (File::open(&path).await.ok()?, about.len());
            *response.status_mut() = StatusCode::OK;
            *response.body_mut() = Either::Right(Contents { file, left });
        }
        let response = with_header(response, header::ETAG, &tag)?;
        with_header(response, header::CACHE_CONTROL, "no-cache")
    }
}

fn with_header(mut response: Response, name: HeaderName, value: &str) -> Option<Response> {
    (response.headers_mut()).insert(name, HeaderValue::from_str(value).ok()?);
    Some(response)
}

fn media_type(path: &Path) -> &'static str {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    match ending.to_str().unwrap_or_default() {
        "html" | "htm" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" | "md" | "mtl" => "text/plain; charset=utf-8",
        "json" | "map" => "application/json",
        "webmanifest" => "application/manifest+json",
        "wasm" => "application/wasm",
        "xml" => "application/xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        "svg" => "image/svg+xml",
        "ico" => "image/x-icon",
        "gltf" => "model/gltf+json",
        "glb" => "model/gltf-binary",
        "obj" => "model/obj",
        "wav" => "audio/wav",
        "ogg" => "audio/ogg",
        "flac" => "audio/flac",
        "mp3" => "audio/mpeg",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "ttf" => "font/ttf",
        _ => "application/octet-stream",
    }
}

/// A file as a body, read a piece at a time, so that a slow client holds little memory.
#[derive(Debug)]
pub struct Contents {
    file: File,
    left: u64,
}

impl Body for Contents {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let mut chunk = vec![0; self.left.min(CHUNK_BYTES) as usize];
        let mut buffer = ReadBuf::new(&mut chunk);
        ready!(Pin::new(&mut self.file).poll_read(context, &mut buffer))?;
        let length = buffer.filled().len();
        self.left -= length as u64;
        chunk.truncate(length);
        Poll::Ready((length > 0).then(|| Ok(Frame::data(chunk.into()))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left)
    }
}
