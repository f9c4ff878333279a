//! `IDxcContainerReflection` and `IDxcContainerBuilder`, which read and change a container's parts.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dxpack::{Container, PartName};

use crate::abi::{ForeignBlob, Guid, Out, Outcome, Status, guard, narrow};
use crate::com::{Interface, Object, Pointer, This};
use crate::result::{Kind, Operation};
use crate::{blob, reflection};

const REFLECTION: &[Interface] = &[Interface {
    ids: &[Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c)],
    methods: unknown_and![load, part_count, part_name, part_contents, find_part, part_reflection],
}];

const BUILDER: &[Interface] = &[Interface {
    ids: &[Guid::new(0x334b1f50_2292_4b35_99a1_25588d8c17fe)],
    methods: unknown_and![load, add_part, remove_part, serialize],
}];

#[derive(Default)]
struct Loaded {
    bytes: Vec<u8>,
    /// In order. `None` removes the part.
    changes: Vec<(PartName, Option<Vec<u8>>)>,
}

impl Loaded {
    fn of(this: &This) -> MutexGuard<'_, Self> {
        this.get::<Mutex<Self>>().lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn container(&self) -> Outcome<Container<'_>> {
        Container::parse(&self.bytes).map_err(|_| Status::FAIL)
    }

    fn part(&self, index: u32) -> Outcome<dxpack::Part<'_>> {
        self.container()?.parts().get(index as usize).copied().ok_or(Status::BOUNDS)
    }
}

pub fn new_reflection() -> Arc<Object> {
    Object::new(REFLECTION, Mutex::<Loaded>::default())
}

pub fn new_builder() -> Arc<Object> {
    Object::new(BUILDER, Mutex::<Loaded>::default())
}

/// No blob at all unloads the container.
extern "system" fn load(this: This, shader: ForeignBlob) -> Status {
    guard(|| {
        *Loaded::of(&this) = Loaded::default();
        let Ok(bytes) = shader.bytes() else { return Ok(()) };
        let bytes =
            dxpack::unwrap_container(bytes).ok().filter(|bytes| Container::parse(bytes).is_ok());
        Loaded::of(&this).bytes = bytes.ok_or(Status::INVALID_ARGUMENT)?.into();
        Ok(())
    })
}

extern "system" fn part_count(this: This, out: Out<u32>) -> Status {
    guard(|| out.set(narrow(Loaded::of(&this).container()?.parts().len())))
}

extern "system" fn part_name(this: This, index: u32, out: Out<u32>) -> Status {
    guard(|| out.set(u32::from_le_bytes(Loaded::of(&this).part(index)?.name().to_bytes())))
}

extern "system" fn part_contents(this: This, index: u32, out: Out<Pointer>) -> Status {
    guard(|| {
        out.clear();
        blob::binary(Loaded::of(&this).part(index)?.data()).give(out)
    })
}

extern "system" fn find_part(this: This, name: u32, out: Out<u32>) -> Status {
    guard(|| {
        let is_wanted = |part: &dxpack::Part<'_>| part.name().to_bytes() == name.to_le_bytes();
        let found = Loaded::of(&this).container()?.parts().iter().position(is_wanted);
        out.set(narrow(found.ok_or(Status::NOT_FOUND)?))
    })
}

extern "system" fn part_reflection(
    this: This,
    index: u32,
    id: Option<&Guid>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let loaded = Loaded::of(&this);
        match loaded.part(index)?.name() {
            PartName::DXIL | PartName::ILDB | PartName::STAT => {
                reflection::new(&loaded.bytes)?.query(id, out)
            }
            _ => Err(Status::NOT_IMPLEMENTED),
        }
    })
}

extern "system" fn add_part(this: This, name: u32, contents: ForeignBlob) -> Status {
    guard(|| {
        let change = (PartName::new(name.to_le_bytes()), Some(contents.bytes()?.into()));
        Loaded::of(&this).changes.push(change);
        Ok(())
    })
}

extern "system" fn remove_part(this: This, name: u32) -> Status {
    guard(|| {
        Loaded::of(&this).changes.push((PartName::new(name.to_le_bytes()), None));
        Ok(())
    })
}

extern "system" fn serialize(this: This, out: Out<Pointer>) -> Status {
    guard(|| {
        out.clear();
        let loaded = Loaded::of(&this);
        let editor =
            loaded.changes.iter().fold(loaded.container()?.edit(), |editor, change| match change {
                (name, Some(contents)) => editor.with_part(*name, contents),
                (name, None) => editor.without(&[*name]),
            });
        let output = editor.finish().map(|bytes| (Kind::OBJECT, blob::binary(&bytes)));
        Operation::of(output, Status::VERIFICATION_FAILED).into_object().give(out)
    })
}
