//! Which certificates a client accepts.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{Resumption, verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::{CertificateError, CertificateHash, Refusal, pem};

#[derive(Debug)]
enum Rule {
    Roots(RootCertStore),
    Pins(Vec<CertificateHash>),
}

/// Which certificates a client accepts. None is accepted outside its dates.
#[derive(Clone, Debug)]
pub struct Trust(Arc<Rule>);

impl Trust {
    /// Those from the authorities that Mozilla trusts, for the name that is dialled. The list is built
    /// in, from the crate `webpki-roots`.
    pub fn web() -> Self {
        let roots = webpki_roots::TLS_SERVER_ROOTS.to_vec();
        Self(Rule::Roots(RootCertStore { roots }).into())
    }

    /// Only those from these authorities, given in PEM or DER, for the name that is dialled.
    ///
    /// # Errors
    ///
    /// If there is none, or one is damaged.
    pub fn roots(authorities: impl AsRef<[u8]>) -> Result<Self, CertificateError> {
        let mut roots = RootCertStore::empty();
        for root in pem::certificates(authorities.as_ref())? {
            (roots.add(root)).map_err(|error| CertificateError::Damaged(error.to_string()))?;
        }
        Ok(Self(Rule::Roots(roots).into()))
    }

    /// As [`roots`](Self::roots), from a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, and as `roots`.
    pub fn load_roots(path: impl AsRef<Path>) -> Result<Self, CertificateError> {
        Self::roots(pem::read(path.as_ref())?)
    }

    /// Only those with these hashes, whatever their names. Pin the next one too, to outlast a renewal.
    pub fn pinned(hashes: impl IntoIterator<Item = CertificateHash>) -> Self {
        Self(Rule::Pins(hashes.into_iter().collect()).into())
    }

    /// For a transport: the configuration of one connection that offers this protocol by ALPN, and
    /// where to find why its certificate was refused.
    #[doc(hidden)]
    pub fn client_config(&self, protocol: &str) -> (ClientConfig, Verdict) {
        let (provider, verdict) = (crate::provider(), Verdict::default());
        let verifier = Verifier {
            rule: self.0.clone(),
            algorithms: provider.signature_verification_algorithms,
            verdict: verdict.clone(),
        };
        let mut config = crate::only_tls13(ClientConfig::builder_with_provider(provider))
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        config.alpn_protocols = vec![protocol.into()];
        config.resumption = Resumption::disabled();
        (config, verdict)
    }
}

/// What became of one connection's certificate. QUIC itself reports a refusal only as text.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Verdict(Arc<OnceLock<Refusal>>);

impl Verdict {
    /// Why it was refused, if it was.
    pub fn refusal(&self) -> Option<Refusal> {
        self.0.get().copied()
    }

    fn note<T>(&self, outcome: Result<T, Error>) -> Result<T, Error> {
        outcome.inspect_err(|error| _ = self.0.set(Refusal::of(error)))
    }
}

#[derive(Debug)]
struct Verifier {
    rule: Arc<Rule>,
    algorithms: WebPkiSupportedAlgorithms,
    verdict: Verdict,
}

impl Verifier {
    fn check(
        &self,
        own: &CertificateDer<'_>,
        others: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), Error> {
        let parsed = ParsedCertificate::try_from(own)?;
        let chain = |roots: &RootCertStore, others, now| {
            let algorithms = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, others, now, algorithms)
        };
        match &*self.rule {
            Rule::Roots(roots) => {
                chain(roots, others, now).and_then(|()| verify_server_name(&parsed, name))
            }
            Rule::Pins(pins) if pins.contains(&CertificateHash::of(own)) => {
                // A search for a chain checks the dates, and with no roots it then fails. That it has
                // got as far as the dates shows in its finding them past at the end of time.
                let search = |now| chain(&RootCertStore::empty(), &[], now).err();
                let at_last = search(UnixTime::since_unix_epoch(Duration::MAX));
                if at_last.as_ref().map(Refusal::of) != Some(Refusal::Expired) {
                    return Err(rustls::CertificateError::BadEncoding.into());
                }
                let is_about_dates = |error: &Error| {
                    matches!(Refusal::of(error), Refusal::Expired | Refusal::NotYetValid)
                };
                search(now).filter(is_about_dates).map_or(Ok(()), Err)
            }
            Rule::Pins(_) => Err(rustls::CertificateError::ApplicationVerificationFailure.into()),
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        others: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        (self.verdict).note(self.check(own, others, name, now))?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let outcome = verify_tls12_signature(message, own, signed, &self.algorithms);
        self.verdict.note(outcome)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let outcome = verify_tls13_signature(message, own, signed, &self.algorithms);
        self.verdict.note(outcome)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
