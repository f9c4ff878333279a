//! An entry's signatures, and the dependencies between them.

use super::Operand;
use crate::info::check::Rule;
use crate::info::names::ElementTag;
use crate::info::{
    self, ComponentMask, ComponentType, Dependencies, DependencyTable, Entry, Interpolation,
    Location, ModuleInfo, ScalarSet, SemanticKind, ShaderFlags, SignatureElement, SignatureKind,
    TableShape,
};
use crate::ir::FastSet;
use crate::support::code::Coded;
use crate::support::wire::{index, narrow};
use crate::{Error, Result};

/// What stands for -1 in a field of eight bits.
const NO_COLUMN: u32 = 0xFF;
/// More rows than any signature has room for.
const TOO_MANY_ROWS: u32 = 64;
/// The property by which DXC's high-level IR ties an element to a variable.
const SYMBOL_TAG: u32 = 1;

pub(super) fn read_all(
    entry: &mut Entry,
    signatures: Operand<'_>,
    info: &ModuleInfo,
) -> Result<()> {
    // Only the comparison with PSV0 tells the validator that an element's rows lack indices.
    let is_in_psv = !info.is_library() && info.validator().has(info::Behavior::PsvSignatures);
    let rule_for_indices = is_in_psv.then_some(Rule::ContainerPartMatches);
    signatures.expect_length("the list of signatures", SignatureKind::ALL.len());
    for (kind, signature) in SignatureKind::ALL.into_iter().zip(signatures.items("the signatures")?)
    {
        let elements = signature.each("the signature", |node| element(node, rule_for_indices));
        *entry.signature_mut(kind) = elements.map_err(|error| error.within(kind))?;
    }
    Ok(())
}

fn element(node: Operand<'_>, rule_for_indices: Option<Rule>) -> Result<SignatureElement> {
    let [id, name, ty, kind, indices, interpolation, rows, columns, register, column, properties] =
        node.record("an element")?;
    if node.is_validating() {
        id.number("an element's ID")?;
    }
    if indices.is_null() {
        node.malformed("an element has no list of semantic indices");
    }
    let location = match (register.optional_number("the first register")?, column) {
        (None, _) => None,
        (Some(register), column) => {
            Some(Location { register, column: column.byte("the first column")? })
        }
    };
    let mut element = SignatureElement {
        semantic: name.name("a semantic")?,
        indices: indices.each("the semantic indices", |index| index.number("a semantic index"))?,
        kind: kind.code_or("the system value", Some(Rule::SmSemantic), SemanticKind::Arbitrary)?,
        component_type: ty.code_or(
            "the component type",
            Some(Rule::MetaSignatureCompType),
            ComponentType::F32,
        )?,
        columns: columns.byte("the column count")?,
        interpolation: interpolation.code_or(
            "the interpolation mode",
            Some(Rule::MetaInterpModeValid),
            Interpolation::Undefined,
        )?,
        location,
        stream: 0,
        usage: ComponentMask::empty(),
        dynamically_indexed: ComponentMask::empty(),
    };
    if location.is_some_and(|location| location.column == NO_COLUMN) {
        node.refuse(None, Error::invalid(format!("{element} has a register but no column")))?;
        element.location = None;
    }
    if element.indices.is_empty() && element.kind != SemanticKind::Arbitrary {
        element.indices.push(0);
    }
    let (rows, count) = (rows.number("the row count")?, element.rows());
    if rows != count {
        let message = format!("{element} has {rows} rows but {count} semantic indices");
        node.refuse(rule_for_indices, Error::invalid(message))?;
        if rows < count && FastSet::from_iter(&element.indices).len() < index(count) {
            node.fault(Rule::MetaNoSemanticOverlap, format_args!("{element} repeats an index"));
        }
        invent_indices(&mut element, rows.min(TOO_MANY_ROWS));
    }
    properties
        .pairs("an element's properties", |tag, value| set_property(&mut element, tag, value))?;
    Ok(element)
}

/// Gives an element so many rows, with indices that no other element is likely to have.
fn invent_indices(element: &mut SignatureElement, rows: u32) {
    let first = element.indices.first().map_or(0, |first| first.wrapping_mul(TOO_MANY_ROWS));
    element.indices.truncate(index(rows));
    element.indices.extend((element.rows()..rows).map(|row| !first.wrapping_add(row)));
}

fn set_property(element: &mut SignatureElement, tag: u32, value: Operand<'_>) -> Result<()> {
    let mask = || narrow(value.byte("a mask")?, "a mask").map(ComponentMask::from_bits_retain);
    match ElementTag::with_code(tag) {
        Some(ElementTag::Stream) => element.stream = value.number("the stream")?,
        Some(ElementTag::DynamicallyIndexed) => element.dynamically_indexed = mask()?,
        Some(ElementTag::Usage) => element.usage = mask()?,
        None if tag == SYMBOL_TAG => {}
        None => value.malformed(format_args!("tag {tag} is unknown in an element's properties")),
    }
    Ok(())
}

/// Decodes `dx.viewIdState`: each signature's scalar count, where a table first needs it, then
/// that table's ViewID mask and rows.
pub(super) fn dependencies(
    node: Operand<'_>,
    entry: &Entry,
    flags: ShaderFlags,
) -> Result<Option<Dependencies>> {
    let words: Vec<u32> = node.array("the state")?;
    if words.iter().all(|&word| word == 0) {
        return Ok(None);
    }
    match tables(node, State(&words), entry, flags) {
        Ok(dependencies) => Ok(Some(dependencies)),
        Err(error) => node.refuse(None, error).map(|()| None),
    }
}

fn tables(
    node: Operand<'_>,
    mut state: State<'_>,
    entry: &Entry,
    flags: ShaderFlags,
) -> Result<Dependencies> {
    let mut dependencies = Dependencies::default();
    let inputs = state.count()?;
    let mut last_outputs = 0;
    for shape in TableShape::of(entry.stage) {
        let (inputs, outputs) = match shape.from {
            SignatureKind::Input => (inputs, state.count()?),
            _ => (state.count()?, last_outputs),
        };
        last_outputs = outputs;
        if is_garbled([inputs, outputs], shape, entry) {
            let message = "dx.viewIdState is for signatures of other sizes than the entry has";
            node.fault(Rule::ContainerContentMatches, message);
        }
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
    Ok(dependencies)
}

/// DXC copies a table into PSV0 word by word. That garbles one whose rows have another width than
/// PSV0's, and writes past PSV0's table if there are too many.
fn is_garbled([inputs, outputs]: [u32; 2], shape: TableShape, entry: &Entry) -> bool {
    let row_words = outputs.div_ceil(32);
    row_words != shape.output_scalars(entry).div_ceil(32)
        || (row_words != 0 && inputs.div_ceil(4) > shape.input_scalars(entry).div_ceil(4))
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
