//! Messages as bytes. The library can have no dependencies, so this stands in for serde.

use super::Bytes;
use std::io::{self, ErrorKind, Read, Write};

pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn get(input: &mut dyn Read) -> io::Result<Self>;
}

pub fn send(message: &impl Wire, out: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    message.put(&mut bytes);
    out.write_all(&bytes)
}

pub fn receive<T: Wire>(input: &mut dyn Read) -> io::Result<T> {
    T::get(input)
}

macro_rules! record {
    ($(#[$meta:meta])* $name:ident { $($field:ident: $type:ty),* }) => {
        $(#[$meta])*
        #[derive(Debug, PartialEq)]
        pub struct $name { $(pub $field: $type),* }

        impl wire::Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn get(input: &mut dyn std::io::Read) -> std::io::Result<Self> {
                Ok(Self { $($field: receive(input)?),* })
            }
        }
    };
}

macro_rules! variants {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$doc:meta])* $variant:ident { $($field:ident: $type:ty),* },)*
    }) => {
        $(#[$meta])*
        #[derive(Debug, PartialEq)]
        pub enum $name { $($(#[$doc])* $variant { $($field: $type),* }),* }

        const _: () = {
            enum Tag { $($variant),* }

            impl wire::Wire for $name {
                fn put(&self, out: &mut Vec<u8>) {
                    match self {$(
                        Self::$variant { $($field),* } => {
                            (Tag::$variant as u32).put(out);
                            $($field.put(out);)*
                        }
                    )*}
                }

                fn get(input: &mut dyn std::io::Read) -> std::io::Result<Self> {
                    let tag: u32 = receive(input)?;
                    $(if tag == Tag::$variant as u32 {
                        return Ok(Self::$variant { $($field: receive(input)?),* });
                    })*
                    Err(std::io::ErrorKind::InvalidData.into())
                }
            }
        };
    };
}

pub(super) use {record, variants};

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn get(input: &mut dyn Read) -> io::Result<Self> {
                let mut bytes = [0; size_of::<Self>()];
                input.read_exact(&mut bytes).map(|()| Self::from_le_bytes(bytes))
            }
        }
    )*};
}

integers!(u32 i32 u64);

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        u32::from(*self).put(out);
    }

    fn get(input: &mut dyn Read) -> io::Result<Self> {
        Ok(u32::get(input)? != 0)
    }
}

impl<T: Wire> Wire for [T; 3] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|axis| axis.put(out));
    }

    fn get(input: &mut dyn Read) -> io::Result<Self> {
        Ok([receive(input)?, receive(input)?, receive(input)?])
    }
}

impl Wire for Vec<u64> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u64).put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn get(input: &mut dyn Read) -> io::Result<Self> {
        (0..u64::get(input)?).map(|_| receive(input)).collect()
    }
}

fn put_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    (bytes.len() as u64).put(out);
    out.extend_from_slice(bytes);
}

impl Wire for Bytes {
    fn put(&self, out: &mut Vec<u8>) {
        put_bytes(&self.0, out);
    }

    fn get(input: &mut dyn Read) -> io::Result<Self> {
        // Memory grows with the bytes that arrive, not with the length that they claim.
        let (length, mut bytes) = (u64::get(input)?, Vec::new());
        let arrived = input.take(length).read_to_end(&mut bytes)? as u64;
        if arrived < length { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(Self(bytes)) }
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_bytes(self.as_bytes(), out);
    }

    fn get(input: &mut dyn Read) -> io::Result<Self> {
        Self::from_utf8(Bytes::get(input)?.0).map_err(|_| ErrorKind::InvalidData.into())
    }
}

impl<T: Wire, E: Wire> Wire for Result<T, E> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_ok().put(out);
        match self {
            Ok(value) => value.put(out),
            Err(error) => error.put(out),
        }
    }

    fn get(input: &mut dyn Read) -> io::Result<Self> {
        Ok(if bool::get(input)? { Ok(receive(input)?) } else { Err(receive(input)?) })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Call, Request, Shape, Task};
    use super::*;

    #[test]
    fn a_call_arrives_whole_or_not_at_all() {
        let shape = Shape { grid: [1, 2, 3], block: [4, 5, 6], shared: 7, cooperative: true };
        let task = Task::Launch { function: 8, shape, parameters: Bytes(vec![10]) };
        let request = Request::Issue { task, stream: 9, wait: false };
        let (call, mut bytes) = (Call { function: "é".into(), thread: 11, request }, Vec::new());
        send(&call, &mut bytes).unwrap();
        assert_eq!(receive::<Call>(&mut &*bytes).unwrap(), call);
        assert!((0..bytes.len()).all(|end| receive::<Call>(&mut &bytes[..end]).is_err()));
    }
}
