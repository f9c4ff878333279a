//! The name and parameters of a function in a library of Shader Model 4 or 5.

use crate::container::parts::name_at;
use crate::dxil::reflect::limits::type_cost;
use crate::dxil::reflect::shader::{Parameter, Shader};
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Code, Container, PartName, Result};

/// A library has one of these parts for each function. It holds a container.
pub(super) const FUNCTION: PartName = PartName::new(*b"LIBF");
const SIGNATURE: PartName = PartName::new(*b"LFS0");

pub(super) fn add_signature(
    function: &mut Shader,
    container: &Container<'_>,
    budget: &Budget,
) -> Result<()> {
    let Some(part) = container.part(SIGNATURE) else { return Ok(()) };
    function.parameters = parameters(part, budget).map_err(|error| error.within(SIGNATURE))?;
    if let Some(result) = function.parameters.first() {
        function.name = result.name.clone();
    }
    Ok(())
}

fn parameters(part: &[u8], budget: &Budget) -> Result<Vec<Parameter>> {
    let [count, start]: [u32; 2] = Reader::new(part).record("the header")?;
    let mut reader = Reader::at(part, index(start));
    let text = |offset| match offset {
        0 => Ok(String::new()),
        _ => name_at(part, index(offset), budget).map(Into::into),
    };
    let place = |place: [u32; 2]| (place[0] != u32::MAX).then_some(place);
    let parameters = (0..count).map(|_| {
        budget.spend(type_cost(0))?;
        let [name, semantic, base, class, rows, columns, interpolation, _direction]: [u32; 8] =
            reader.record("a parameter")?;
        Ok(Parameter {
            name: text(name)?,
            semantic: text(semantic)?,
            base: Code::new(base),
            class: Code::new(class),
            rows,
            columns,
            interpolation: Code::new(interpolation),
            input: place(reader.record("a parameter")?),
            output: place(reader.record("a parameter")?),
        })
    });
    parameters.collect()
}
