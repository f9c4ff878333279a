//! MsgPack, written with the same choices of width as LLVM.

use rmp::Marker;
use rmp::encode::{self, ByteBuf};

use super::value::{Meter, Quoted};
use super::{Key, Map, Value};
use crate::support::limits;
use crate::support::wire::{self, Reader};
use crate::{Error, Result};

impl Map {
    /// Reads MsgPack whose root is a map. Any order of keys and width of numbers is taken.
    pub fn from_msgpack(bytes: &[u8]) -> Result<Self> {
        read(bytes, &mut Meter::default())
    }

    /// Writes MsgPack as LLVM does: sorted keys, and the shortest form of everything.
    pub fn to_msgpack(&self) -> Result<Vec<u8>> {
        let mut out = ByteBuf::new();
        write_map(&mut out, self, 1)?;
        Ok(out.into_vec())
    }
}

pub(super) fn read(bytes: &[u8], meter: &mut Meter) -> Result<Map> {
    limits::amdgpu::NOTE_BYTES.check(bytes.len())?;
    let mut decoder = Decoder { input: Reader::new(bytes), meter };
    match decoder.value(0)? {
        Value::Map(root) if decoder.input.rest().is_empty() => Ok(root),
        Value::Map(_) => Err(Error::malformed("more data follows the MsgPack map")
            .at_offset(decoder.input.position())),
        other => Err(other.instead_of("a MsgPack map")),
    }
}

struct Decoder<'a> {
    input: Reader<'a>,
    meter: &'a mut Meter,
}

impl Decoder<'_> {
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.input.record("a MsgPack value")
    }

    fn unsigned(&mut self, size: usize) -> Result<u64> {
        let bytes = self.input.take(size, "a MsgPack number")?;
        Ok(bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        let start = self.input.position();
        self.unplaced_value(depth).map_err(|error| error.at_offset(start))
    }

    fn unplaced_value(&mut self, depth: usize) -> Result<Value> {
        let [first] = self.fixed()?;
        let marker = Marker::from_u8(first);
        let number = match marker {
            Marker::FixPos(n) | Marker::FixStr(n) | Marker::FixArray(n) | Marker::FixMap(n) => {
                n.into()
            }
            Marker::U8 | Marker::Str8 | Marker::Bin8 => self.unsigned(1)?,
            Marker::U16 | Marker::Str16 | Marker::Bin16 | Marker::Array16 | Marker::Map16 => {
                self.unsigned(2)?
            }
            Marker::U32 | Marker::Str32 | Marker::Bin32 | Marker::Array32 | Marker::Map32 => {
                self.unsigned(4)?
            }
            Marker::U64 => self.unsigned(8)?,
            _ => 0,
        };
        let size = wire::index(number);
        Ok(match marker {
            Marker::Null => Value::Nil,
            Marker::True => true.into(),
            Marker::False => false.into(),
            Marker::FixPos(_) | Marker::U8 | Marker::U16 | Marker::U32 | Marker::U64 => {
                number.into()
            }
            Marker::FixNeg(number) => Value::Int(number.into()),
            Marker::I8 => i64::from(i8::from_be_bytes(self.fixed()?)).into(),
            Marker::I16 => i64::from(i16::from_be_bytes(self.fixed()?)).into(),
            Marker::I32 => i32::from_be_bytes(self.fixed()?).into(),
            Marker::I64 => i64::from_be_bytes(self.fixed()?).into(),
            Marker::F32 => f64::from(f32::from_be_bytes(self.fixed()?)).into(),
            Marker::F64 => f64::from_be_bytes(self.fixed()?).into(),
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                let text = str::from_utf8(self.input.take(size, "a MsgPack string")?);
                text.map_err(|_| Error::malformed("a MsgPack string is not UTF-8"))?.into()
            }
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => {
                Value::Binary(self.input.take(size, "binary MsgPack data")?.into())
            }
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
                self.array(size, depth + 1)?.into()
            }
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => self.map(size, depth + 1)?.into(),
            _ => {
                let message = format!("{first:#04x} starts no MsgPack value that metadata uses");
                return Err(Error::unsupported(message));
            }
        })
    }

    /// Every value takes a byte at least, so a count can be checked before anything is allocated.
    fn announce(&mut self, values: usize, depth: usize) -> Result<()> {
        self.input.clone().take(values, "a MsgPack array or map")?;
        self.meter.count(values, depth)
    }

    fn array(&mut self, count: usize, depth: usize) -> Result<Vec<Value>> {
        self.announce(count, depth)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(self.value(depth)?);
        }
        Ok(items)
    }

    fn map(&mut self, count: usize, depth: usize) -> Result<Map> {
        self.announce(count.saturating_mul(2), depth)?;
        let mut entries = Vec::with_capacity(count);
        for _ in 0..count {
            entries.push((self.value(depth)?.into_key()?, self.value(depth)?));
        }
        Map::from_distinct(entries).map_err(|key| repeated(&key))
    }
}

pub(super) fn repeated(key: &Key) -> Error {
    Error::invalid(format!("the key {} appears twice in one map", Quoted(&key.to_string())))
}

// Writing to a `ByteBuf` cannot fail, which these irrefutable `let Ok` patterns prove.

fn write_map(out: &mut ByteBuf, map: &Map, depth: usize) -> Result<()> {
    let Ok(_) = encode::write_map_len(out, count(map.iter().len(), depth)?);
    map.iter().try_for_each(|(key, value)| {
        write_value(out, &key_value(key)?, depth)?;
        write_value(out, value, depth)
    })
}

fn count(count: usize, depth: usize) -> Result<u32> {
    limits::NESTING.check(depth)?;
    wire::narrow(count, "the size of a MsgPack value")
}

pub(super) fn key_value(key: &Key) -> Result<Value> {
    Ok(match *key {
        Key::Integer(number @ ..0) => Value::Int(wire::narrow(number, "a key")?),
        Key::Integer(number) => Value::UInt(wire::narrow(number, "a key")?),
        Key::Nil => Value::Nil,
        Key::Bool(value) => value.into(),
        Key::Float(number) => number.into(),
        Key::String(ref text) => text.as_str().into(),
    })
}

fn write_value(out: &mut ByteBuf, value: &Value, depth: usize) -> Result<()> {
    match value {
        Value::Nil => {
            let Ok(()) = encode::write_nil(out);
        }
        Value::Bool(value) => {
            let Ok(()) = encode::write_bool(out, *value);
        }
        Value::Int(number) => {
            let Ok(_) = encode::write_sint(out, *number);
        }
        Value::UInt(number) => {
            let Ok(_) = encode::write_uint(out, *number);
        }
        Value::Float(number) => {
            let Ok(()) = match narrowed(*number) {
                Some(narrow) => encode::write_f32(out, narrow),
                None => encode::write_f64(out, *number),
            };
        }
        Value::String(text) => {
            count(text.len(), depth)?;
            let Ok(()) = encode::write_str(out, text);
        }
        Value::Binary(bytes) => {
            count(bytes.len(), depth)?;
            let Ok(()) = encode::write_bin(out, bytes);
        }
        Value::Array(items) => {
            let Ok(_) = encode::write_array_len(out, count(items.len(), depth + 1)?);
            items.iter().try_for_each(|item| write_value(out, item, depth + 1))?;
        }
        Value::Map(map) => write_map(out, map, depth + 1)?,
    }
    Ok(())
}

/// The 32 bits that stand for a float in their normal range.
#[expect(clippy::cast_possible_truncation, reason = "LLVM rounds, even where that is inexact")]
pub(super) fn narrowed(number: f64) -> Option<f32> {
    let normal = f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX);
    normal.contains(&number.abs()).then_some(number as f32)
}
