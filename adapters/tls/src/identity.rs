//! What a server shows: a chain of certificates, and its key.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use rustls::ServerConfig;
use rustls::server::{ClientHello, ParsedCertificate, ResolvesServerCert};
use rustls::sign::CertifiedKey;

use crate::{CertificateError, CertificateHash, SelfSigned, pem};

/// A server's certificates and private key. Clones share them, so one [`renew`](Self::renew) reaches
/// every listener.
#[derive(Clone)]
pub struct Identity(Arc<RwLock<Arc<CertifiedKey>>>);

impl Identity {
    /// A [new one](SelfSigned) that lasts 13 days, for clients that pin its [`hash`](Self::hash).
    ///
    /// # Errors
    ///
    /// As [`SelfSigned::new`].
    pub fn self_signed(names: &[&str]) -> Result<Self, CertificateError> {
        let made = SelfSigned::new(names)?;
        Self::from_pem(made.certificate(), made.key())
    }

    /// Reads two files, such as `fullchain.pem` and `privkey.pem`, or twice one that holds both.
    ///
    /// # Errors
    ///
    /// If one cannot be read, and as [`from_pem`](Self::from_pem).
    pub fn load(chain: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<Self, CertificateError> {
        Self::from_pem(pem::read(chain.as_ref())?, pem::read(key.as_ref())?)
    }

    /// Takes certificates in any order, and a key in PKCS #8, PKCS #1 or SEC 1. DER is taken too.
    ///
    /// # Errors
    ///
    /// If either is missing or damaged, the key has a password, or they do not belong together.
    pub fn from_pem(
        chain: impl AsRef<[u8]>,
        key: impl AsRef<[u8]>,
    ) -> Result<Self, CertificateError> {
        let (key, mut chain) = (pem::key(key.as_ref())?, pem::certificates(chain.as_ref())?);
        let key = rustls::crypto::ring::sign::any_supported_type(&key)
            .map_err(|_| CertificateError::UnsupportedKey)?;
        let mut error = CertificateError::WrongKey;
        let own = chain.iter().position(|certificate| {
            let parsed = ParsedCertificate::try_from(certificate).inspect_err(|cause| {
                error = CertificateError::Damaged(format!("it is not X.509 version 3 ({cause})"));
            });
            parsed.is_ok_and(|parsed| Some(parsed.subject_public_key_info()) == key.public_key())
        });
        // TLS wants the server's own first, and the rest in any order.
        chain[..=own.ok_or(error)?].rotate_right(1);
        let certified = Arc::new(CertifiedKey::new(chain, key));
        Ok(Self(Arc::new(RwLock::new(certified))))
    }

    /// The hash of the server's own certificate.
    pub fn hash(&self) -> CertificateHash {
        CertificateHash::of(&self.current().cert[0])
    }

    /// Shows another certificate from the next handshake on. Connections that are open go on.
    pub fn renew(&self, next: &Self) {
        let next = next.current();
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = next;
    }

    /// For a transport: a configuration that shows it, and agrees to these protocols by ALPN.
    #[doc(hidden)]
    pub fn server_config(&self, protocols: &[&str]) -> ServerConfig {
        let mut config = crate::only_tls13(ServerConfig::builder_with_provider(crate::provider()))
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(self.clone()));
        config.alpn_protocols = protocols.iter().map(|&name| name.into()).collect();
        config.send_tls13_tickets = 0;
        config
    }

    fn current(&self) -> Arc<CertifiedKey> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.current())
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Identity({})", self.hash())
    }
}
