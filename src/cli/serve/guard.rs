//! Who may ask. Any web page can send a request to this computer, and so can its other users.

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use sha2::{Digest, Sha256};

pub struct Guard {
    pub port: u16,
    pub token: String,
}

impl Guard {
    /// A browser never sends what follows the `#`, so the token is in no log and no `Referer`.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.token)
    }

    /// Whether it was sent to this server by its own name, and not by another site's page.
    pub fn is_for_us(&self, headers: &HeaderMap) -> bool {
        // A browser leaves out the usual port.
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        let mut hosts = ["127.0.0.1", "localhost"].into_iter().map(|name| format!("{name}{port}"));
        let all_are = |name, value: &str| headers.get_all(name).iter().all(|own| own == value);
        headers.contains_key(HOST)
            && hosts.any(|host| all_are(HOST, &host) && all_are(ORIGIN, &format!("http://{host}")))
    }

    /// Digests are compared, so that the time taken tells nothing of the token.
    pub fn has_token(&self, headers: &HeaderMap) -> bool {
        let wanted = Sha256::digest(format!("Bearer {}", self.token));
        headers.get(AUTHORIZATION).is_some_and(|given| Sha256::digest(given) == wanted)
    }
}
