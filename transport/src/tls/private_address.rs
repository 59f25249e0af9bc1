use std::net::IpAddr;

/// Whether the internet does not route to this address, so that plain text to it stays on one machine or network.
pub fn is_private_address(address: IpAddr) -> bool {
    match address.to_canonical() {
        // Carriers and VPNs use 100.64.0.0/10.
        IpAddr::V4(v4) => {
            v4.is_loopback()
                || v4.is_private()
                || v4.is_link_local()
                || matches!(v4.octets(), [100, 64..128, ..])
        }
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}
