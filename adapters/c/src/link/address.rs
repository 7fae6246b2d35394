//! Who is at the other end.

use std::net::SocketAddr;

use sinew_link::Address;

use crate::boundary::results::print;
use crate::prelude::*;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewAddressKind {
    /// A number of a transport's choosing.
    Id,
    Ipv4,
    Ipv6,
}
choices!(SinewAddressKind { Id, Ipv4, Ipv6 });

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewAddress {
    pub kind: MaybeUninit<SinewAddressKind>,
    pub port: u16,
    /// In the order in which it is written. IPv4 has the first four.
    pub ip: [u8; 16],
    /// The number; or for IPv6, the scope.
    pub id: u64,
}

impl SinewAddress {
    pub(super) fn socket(&self) -> Result<SocketAddr> {
        match self.to_rust()? {
            Address::Socket(socket) => Ok(socket),
            _ => Err(invalid("the address must be an IP address and a port")),
        }
    }
}

pub(super) fn sockets(addresses: *const SinewAddress, count: usize) -> Result<Vec<SocketAddr>> {
    slice(addresses, count)?
        .iter()
        .map(SinewAddress::socket)
        .collect()
}

impl ToRust<Address> for SinewAddress {
    fn to_rust(&self) -> Result<Address> {
        let [a, b, c, d, ..] = self.ip;
        Ok(match SinewAddressKind::check(self.kind)? {
            SinewAddressKind::Id => Address::Id(self.id),
            SinewAddressKind::Ipv4 => Address::Socket(([a, b, c, d], self.port).into()),
            SinewAddressKind::Ipv6 => Address::Socket(
                std::net::SocketAddrV6::new(self.ip.into(), self.port, 0, self.id as u32).into(),
            ),
        })
    }
}

impl ToC<SinewAddress> for Address {
    fn to_c(&self) -> SinewAddress {
        let (mut kind, mut port, mut ip, mut id) = (SinewAddressKind::Id, 0, [0; 16], 0);
        match *self {
            Self::Id(number) => id = number,
            Self::Socket(SocketAddr::V4(socket)) => {
                (kind, port) = (SinewAddressKind::Ipv4, socket.port());
                ip[..4].copy_from_slice(&socket.ip().octets());
            }
            Self::Socket(SocketAddr::V6(socket)) => {
                (kind, port) = (SinewAddressKind::Ipv6, socket.port());
                (ip, id) = (socket.ip().octets(), socket.scope_id().into());
            }
            _ => {}
        }
        SinewAddress {
            kind: MaybeUninit::new(kind),
            port,
            ip,
            id,
        }
    }
}

/// Reads `203.0.113.7:40000` or `[2001:db8::7]:40000`. It looks up no names.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_address_parse(
    string: *const c_char,
    address: *mut SinewAddress,
) -> SinewStatus {
    give(address, || {
        let string = text(string)?;
        let socket = string
            .parse()
            .map_err(|_| invalid(format_args!("{string:?} is not an IP address and a port")))?;
        Ok(Address::Socket(socket).to_c())
    })
}

/// Writes it as text. The count includes the zero at its end.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_address_print(
    address: *const SinewAddress,
    string: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    print((string, capacity, count), || {
        let address = get(address)?;
        Ok(match address.to_rust()? {
            Address::Socket(socket) => socket.to_string(),
            _ => format!("#{}", address.id),
        })
    })
}
