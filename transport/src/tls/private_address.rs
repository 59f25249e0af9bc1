use std::net::IpAddr;

/// Whether the address is unreachable from the internet, so that unencrypted traffic to it stays local.
pub fn is_private_address(address: IpAddr) -> bool {
    match address.to_canonical() {
        // The last test is for 100.64.0.0/10, which carriers and VPNs use as a private range.
        IpAddr::V4(v4) => {
            v4.is_loopback()
                || v4.is_private()
                || v4.is_link_local()
                || matches!(v4.octets(), [100, 64..128, ..])
        }
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}
