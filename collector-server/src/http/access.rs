//! Access control: the researcher's token, signed links, and the limit on how many sessions one IP
//! address may start.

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
    /// Limits new sessions by IP address. An address is kept only in this process's memory, and
    /// only until its allowance has refilled.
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

    /// Checks that a request carries the researcher's token. It compares digests, so that the time
    /// taken reveals nothing about the token.
    pub fn researcher(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let given = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
        given
            .filter(|token| digest(token) == self.token_digest)
            .map(drop)
            .ok_or_else(refusal::needs_token)
    }

    /// Signs `text`. The signature later proves to any server with the same token that the
    /// researcher asked for it.
    pub fn sign(&self, text: &str) -> String {
        let mac = Hmac::<Sha256>::new_from_slice(self.token_digest.as_bytes())
            .expect("a key may have any length");
        hex::encode(&mac.chain_update(text).finalize().into_bytes()[..16])
    }

    /// Whether `signature` is the one that [`Self::sign`] makes for `text`.
    pub fn signed(&self, text: &str, signature: &str) -> bool {
        digest(self.sign(text)) == digest(signature)
    }

    /// Makes a signed participant ID, which marks one session of `study` as a pilot.
    pub fn pilot_id(&self, study: &str) -> String {
        let name = format!("{PILOT_PREFIX}{}", hex::encode(secrets::random::<4>()));
        format!("{name}-{}", self.sign(&format!("{name} in {study}")))
    }

    pub fn is_pilot(&self, study: &str, id: &str) -> bool {
        id.rsplit_once('-')
            .is_some_and(|(name, signature)| self.signed(&format!("{name} in {study}"), signature))
    }

    /// Counts one new session against the client's address, and returns whether it is within the
    /// limit.
    pub fn within_rate(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        self.sessions.retain_recent();
        self.sessions
            .check_key(&self.address(peer, headers))
            .is_ok()
    }

    /// Returns the client's address for the rate limit.
    ///
    /// Each proxy appends the address of its own client to X-Forwarded-For. The list is read from
    /// the end, and only as far as the first address that is not a trusted proxy, because earlier
    /// entries may be forged.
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
            // One household usually has a whole /64 network, so that counts as one address.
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
