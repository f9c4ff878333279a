//! `IDxcValidator`, which also signs.

use std::sync::Arc;

use dxpack::Container;

use crate::abi::{Buffer, ForeignBlob, Guid, Out, Status, guard};
use crate::com::{Interface, Object, Pointer, This};
use crate::result::{Kind, Operation};
use crate::{blob, version};

const INTERFACES: &[Interface] = &[
    Interface {
        ids: &[
            Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a),
            Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92),
        ],
        methods: unknown_and![validate, validate_with_debug],
    },
    version::INTERFACE,
];

// `DxcValidatorFlags`. With the one for the root signature alone, the code is still validated,
// since the result is signed.
const IN_PLACE: u32 = 1;
const MODULE_ONLY: u32 = 4;
const ALL_FLAGS: u32 = 7;

/// The magic and the digest.
const SIGNED_HEADER_BYTES: usize = 20;

pub fn new() -> Arc<Object> {
    Object::new(INTERFACES, ())
}

fn signed(shader: &[u8], flags: u32) -> dxpack::Result<Vec<u8>> {
    if flags & MODULE_ONLY != 0 {
        return dxpack::validate(shader)?.into_result().map(|()| shader.into());
    }
    let container = Container::parse(shader)?;
    container.signed(container.default_digest())
}

extern "system" fn validate(
    _: This,
    mut shader: ForeignBlob,
    flags: u32,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        if flags & !ALL_FLAGS != 0 || (flags & MODULE_ONLY != 0 && flags != MODULE_ONLY) {
            return Err(Status::INVALID_ARGUMENT);
        }
        let signed = signed(shader.bytes()?, flags);
        if let Some(signed) = signed.as_ref().ok().filter(|_| flags & IN_PLACE != 0) {
            shader.overwrite(&signed[..SIGNED_HEADER_BYTES])?;
        }
        let output = signed.map(|signed| (Kind::OBJECT, blob::binary(&signed)));
        Operation::of(output, Status::VERIFICATION_FAILED).into_object().give(out)
    })
}

/// The debug module would only add lines to the messages.
extern "system" fn validate_with_debug(
    this: This,
    shader: ForeignBlob,
    flags: u32,
    _: Option<&Buffer>,
    out: Out<Pointer>,
) -> Status {
    validate(this, shader, flags, out)
}
