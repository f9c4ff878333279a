//! RDEF: a header, then tables of bindings, buffers and variables, found by their offsets.

use std::sync::Arc;

use super::types::TypeReader;
use crate::container::parts::name_at;
use crate::dxil::reflect::buffer::{Buffer, BufferKind, Slots, Variable};
use crate::dxil::reflect::limits::RECORD_COST;
use crate::dxil::reflect::resource::{BoundResource, InputFlags, InputType};
use crate::dxil::reflect::shader::{Reflection, Shader};
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Code, Error, Result};

/// These follow the header in Shader Model 5.0 and 5.1, whose records are longer.
const EXTENSION_MAGICS: [[u8; 4]; 2] = [*b"RD11", [0x13, 0x13, 0x44, 0x25]];
/// The size of a binding that has a space and a range ID.
const RANGED_BINDING_BYTES: u32 = 40;

const USER_PACKED: u32 = 1 << 0;
const USED: u32 = 1 << 1;

struct Rdef<'a> {
    part: &'a [u8],
    is_extended: bool,
    has_ranges: bool,
    budget: &'a Budget,
}

/// Replaces the bindings and buffers that the program's declarations gave.
pub(super) fn read(
    part: &[u8],
    shader: &mut Shader,
    whole: &mut Reflection,
    budget: &Budget,
) -> Result<()> {
    let mut header = Reader::new(part);
    let [buffer_count, buffers, binding_count, bindings, _target, flags, creator]: [u32; 7] =
        header.record("the header")?;
    let is_extended = EXTENSION_MAGICS.iter().any(|magic| header.rest().starts_with(magic));
    let mut rdef = Rdef { part, is_extended, has_ranges: false, budget };
    if is_extended {
        // After the magic come the sizes of the header and of each kind of record.
        let [_, _, _, binding_bytes, .., interface_slots]: [u32; 8] =
            header.record("the header")?;
        rdef.has_ranges = binding_bytes >= RANGED_BINDING_BYTES;
        shader.interface_slots = interface_slots;
    }
    whole.creator = rdef.name(creator).map_err(|error| error.within("the creator"))?;
    whole.compile_flags = flags;
    shader.resources = rdef.table("binding", bindings, binding_count, Rdef::binding)?;
    shader.buffers = rdef.table("buffer", buffers, buffer_count, Rdef::buffer)?;
    Ok(())
}

impl Rdef<'_> {
    fn name(&self, offset: u32) -> Result<String> {
        name_at(self.part, index(offset), self.budget).map(Into::into)
    }

    /// Grows as records are read, so a wrong count ends at the end of the part.
    fn table<T>(
        &self,
        what: &str,
        offset: u32,
        count: u32,
        read: fn(&Self, &mut Reader<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut reader = Reader::at(self.part, index(offset));
        let records = (0..count).map(|nth| {
            self.budget.spend(RECORD_COST)?;
            read(self, &mut reader).map_err(|error| error.within(format!("{what} {nth}")))
        });
        records.collect()
    }

    fn binding(&self, reader: &mut Reader<'_>) -> Result<BoundResource> {
        let [name, input_type, return_type, dimension, samples, register, count, flags]: [u32; 8] =
            reader.record("it")?;
        let [space, id] = if self.has_ranges { reader.record("it")? } else { [0, register] };
        Ok(BoundResource {
            name: self.name(name)?,
            input_type: Code::<InputType>::new(input_type).known().ok_or_else(|| {
                Error::malformed(format!("its type is {input_type}, which is unknown"))
            })?,
            space,
            register,
            count,
            id,
            dimension: Code::new(dimension),
            return_type: Code::new(return_type),
            samples,
            flags: InputFlags::from_bits_retain(flags),
        })
    }

    fn buffer(&self, reader: &mut Reader<'_>) -> Result<Arc<Buffer>> {
        let [name, count, variables, size, flags, kind]: [u32; 6] = reader.record("it")?;
        Ok(Arc::new(Buffer {
            name: self.name(name)?,
            kind: Code::<BufferKind>::new(kind)
                .known()
                .ok_or_else(|| Error::malformed(format!("its kind is {kind}, which is unknown")))?,
            size,
            user_packed: flags & USER_PACKED != 0,
            variables: self.table("variable", variables, count, Self::variable)?,
        }))
    }

    fn variable(&self, reader: &mut Reader<'_>) -> Result<Variable> {
        let [name, offset, size, flags, ty, default_value]: [u32; 6] = reader.record("it")?;
        let types =
            TypeReader { part: self.part, is_extended: self.is_extended, budget: self.budget };
        let mut variable = Variable::new(self.name(name)?, offset, size, types.read(ty, 0)?);
        variable.used = flags & USED != 0;
        variable.user_packed = flags & USER_PACKED != 0;
        if default_value != 0 {
            let mut value = Reader::at(self.part, index(default_value));
            let value = value.take(index(size), "its default value")?;
            self.budget.spend(2 * value.len())?;
            variable.default_value = value.to_vec();
        }
        if self.is_extended {
            let slots = |[start, count]: [u32; 2]| (count != 0).then_some(Slots { start, count });
            variable.textures = slots(reader.record("it")?);
            variable.samplers = slots(reader.record("it")?);
        }
        Ok(variable)
    }
}
