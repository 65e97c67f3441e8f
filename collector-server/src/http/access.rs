//! What a client may do: by its token, and by how many sessions its address has begun.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;

use axum::http::{HeaderMap, header};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tapsight_study::api::problem::Problem;
use tapsight_study::session::recruiter::PILOT_PREFIX;

use crate::limits::SESSIONS_FROM_ADDRESS;
use crate::refusal;
use crate::secrets::{self, digest};

pub struct Access {
    token_digest: String,
    trusted_proxies: Vec<IpAddr>,
    /// Addresses stay in this process's memory, and only until their allowance is whole again.
    sessions: DefaultKeyedRateLimiter<IpAddr>,
}

impl Access {
    pub fn new(token: &str, trusted_proxies: Vec<IpAddr>) -> Self {
        let quota = Quota::per_hour(const { NonZeroU32::new(SESSIONS_FROM_ADDRESS).unwrap() });
        Self {
            token_digest: digest(token),
            trusted_proxies,
            sessions: RateLimiter::keyed(quota),
        }
    }

    /// Digests are compared, so the time taken says nothing about the token.
    pub fn researcher(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let given = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
        given
            .filter(|token| digest(token) == self.token_digest)
            .map(drop)
            .ok_or_else(refusal::needs_token)
    }

    /// Shows later, and to any server with this token, that the researcher asked for `text`.
    pub fn sign(&self, text: &str) -> String {
        let mac = Hmac::<Sha256>::new_from_slice(self.token_digest.as_bytes())
            .expect("a key may have any length");
        hex::encode(&mac.chain_update(text).finalize().into_bytes()[..16])
    }

    pub fn signed(&self, text: &str, signature: &str) -> bool {
        digest(self.sign(text)) == digest(signature)
    }

    /// A participant's ID under which one session of `study` is a pilot.
    pub fn pilot_id(&self, study: &str) -> String {
        let name = format!("{PILOT_PREFIX}{}", hex::encode(secrets::random::<4>()));
        format!("{name}-{}", self.sign(&format!("{name} in {study}")))
    }

    pub fn is_pilot(&self, study: &str, id: &str) -> bool {
        id.rsplit_once('-')
            .is_some_and(|(name, signature)| self.signed(&format!("{name} in {study}"), signature))
    }

    /// Counts one new session.
    pub fn within_rate(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        self.sessions.retain_recent();
        self.sessions
            .check_key(&self.address(peer, headers))
            .is_ok()
    }

    /// Each proxy adds its own client at the end of X-Forwarded-For. What stands before an
    /// untrusted one may be forged.
    fn address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers
            .get_all("x-forwarded-for")
            .iter()
            .filter_map(|value| value.to_str().ok());
        let parse = |entry: &str| {
            entry
                .parse()
                .ok()
                .or_else(|| Some(entry.parse::<SocketAddr>().ok()?.ip()))
        };
        let mut forwarded = lines
            .flat_map(|line| line.split(','))
            .rev()
            .map_while(|entry| parse(entry.trim()));
        let mut address = peer.to_canonical();
        while (address.is_loopback() || self.trusted_proxies.contains(&address))
            && let Some(earlier) = forwarded.next()
        {
            address = earlier.to_canonical();
        }
        match address {
            // One household has a whole /64.
            IpAddr::V6(address) => {
                Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into()
            }
            address => address,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_trusted_proxy_speaks_for_its_client() {
        let access = Access::new("t", vec!["192.0.2.1".parse().unwrap()]);
        let address = |peer: &str, forwarded: &str| {
            let headers = HeaderMap::from_iter([(
                header::HeaderName::from_static("x-forwarded-for"),
                forwarded.parse().unwrap(),
            )]);
            access.address(peer.parse().unwrap(), &headers).to_string()
        };
        assert_eq!(
            address("127.0.0.1", "203.0.113.9, 198.51.100.7"),
            "198.51.100.7"
        );
        assert_eq!(
            address("::ffff:127.0.0.1", "198.51.100.7:4000, 192.0.2.1"),
            "198.51.100.7"
        );
        assert_eq!(address("198.51.100.7", "203.0.113.9"), "198.51.100.7");
        assert_eq!(
            address("192.0.2.1", "2001:db8:0:1:aaaa::1"),
            "2001:db8:0:1::"
        );
    }
}
