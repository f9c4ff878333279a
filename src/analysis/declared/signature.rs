//! An entry's signatures, and the dependencies between them.

use super::Operand;
use crate::info::names::ElementTag;
use crate::info::{
    ComponentMask, Dependencies, DependencyTable, Entry, Location, ScalarSet, SemanticKind,
    ShaderFlags, ShaderStage, SignatureElement, SignatureKind, TableShape,
};
use crate::wire::{index, narrow};
use crate::{Error, Result};

pub(super) fn read_all(entry: &mut Entry, signatures: Operand<'_>) -> Result<()> {
    for (kind, signature) in SignatureKind::ALL.into_iter().zip(signatures.items("the signatures")?)
    {
        let elements = signature.each("the signature", element);
        *entry.signature_mut(kind) = elements.map_err(|error| error.within(kind))?;
    }
    Ok(())
}

fn element(node: Operand<'_>) -> Result<SignatureElement> {
    let [
        _id,
        name,
        component_type,
        kind,
        indices,
        interpolation,
        rows,
        columns,
        register,
        column,
        properties,
    ] = node.fields("an element")?;
    let location = match register.optional_number("the first register")? {
        Some(register) => Some(Location { register, column: column.number("the first column")? }),
        None => None,
    };
    let mut element = SignatureElement {
        semantic: name.text("a semantic")?.to_owned(),
        indices: indices.each("the semantic indices", |it| it.number("a semantic index"))?,
        kind: kind.code("the system value")?,
        component_type: component_type.code("the component type")?,
        columns: columns.number("the column count")?,
        interpolation: interpolation.code("the interpolation mode")?,
        location,
        stream: 0,
        usage: ComponentMask::empty(),
        dynamically_indexed: ComponentMask::empty(),
    };
    if element.indices.is_empty() && element.kind != SemanticKind::Arbitrary {
        element.indices.push(0);
    }
    let (rows, count) = (rows.number("the row count")?, element.rows());
    if rows != count {
        return Err(Error::invalid(format!(
            "{element} has {rows} rows but {count} semantic indices"
        )));
    }
    properties.tagged("an element's properties", |tag, value| {
        let mask =
            || narrow(value.number("a mask")?, "a mask").map(ComponentMask::from_bits_retain);
        match tag {
            ElementTag::Stream => element.stream = value.number("the stream")?,
            ElementTag::DynamicallyIndexed => element.dynamically_indexed = mask()?,
            ElementTag::Usage => element.usage = mask()?,
        }
        Ok(())
    })?;
    Ok(element)
}

/// Decodes `dx.viewIdState`: each signature's scalar count, where a table first needs it, then
/// that table's ViewID mask and rows.
pub(super) fn dependencies(
    node: Operand<'_>,
    stage: ShaderStage,
    flags: ShaderFlags,
) -> Result<Option<Dependencies>> {
    let words: Vec<u32> = node.array("the state")?;
    if words.iter().all(|&word| word == 0) {
        return Ok(None);
    }
    let mut state = State(&words);
    let mut dependencies = Dependencies::default();
    let inputs = state.count()?;
    let mut last_outputs = 0;
    for shape in TableShape::of(stage) {
        let (inputs, outputs) = match shape.from {
            SignatureKind::Input => (inputs, state.count()?),
            _ => (state.count()?, last_outputs),
        };
        last_outputs = outputs;
        let has_mask = shape.has_view_id() && flags.contains(ShaderFlags::VIEW_ID);
        let mut table = DependencyTable {
            view_id: state.set(if has_mask { outputs } else { 0 })?,
            inputs: Vec::with_capacity(index(inputs)),
        };
        for _ in 0..inputs {
            table.inputs.push(state.set(outputs)?);
        }
        dependencies.push(shape, table.trimmed());
    }
    Ok(Some(dependencies))
}

/// The words of the state that are yet to be read.
struct State<'a>(&'a [u32]);

impl State<'_> {
    fn take(&mut self, count: u32) -> Result<&[u32]> {
        self.0.split_off(..index(count)).ok_or_else(|| Error::malformed("the tables are cut short"))
    }

    fn count(&mut self) -> Result<u32> {
        match self.take(1)? {
            &[count] if count <= ScalarSet::CAPACITY => Ok(count),
            _ => Err(Error::invalid("a signature has more than 128 scalars")),
        }
    }

    fn set(&mut self, scalars: u32) -> Result<ScalarSet> {
        self.take(scalars.div_ceil(32)).map(ScalarSet::from_words)
    }
}
