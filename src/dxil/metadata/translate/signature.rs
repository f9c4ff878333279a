//! An entry's signatures, and `dx.viewIdState`.

use super::{list, lists, nonzero, numbers, tagged, text, tuple};
use crate::ModuleInfo;
use crate::dxil::metadata::Node;
use crate::info::names::ElementTag;
use crate::info::{Behavior, Entry, ShaderFlags, SignatureKind, TableShape, scalar_count};
use crate::support::code::Coded;

/// For codes and column numbers, which the checks keep within a byte.
fn byte(number: u32) -> Node {
    Node::I8(number.try_into().unwrap_or(u8::MAX))
}

pub(super) fn all(info: &ModuleInfo, entry: &Entry) -> Node {
    let has_usage = info.validator().has(Behavior::UsageMasks);
    lists(SignatureKind::ALL.map(|kind| {
        let point = entry.point(kind);
        list((0..).zip(entry.signature(kind)).map(|(id, element)| {
            let (register, column) =
                element.location.map_or((u32::MAX, 0xFF), |at| (at.register, at.column));
            tuple([
                Node::I32(id),
                text(element.stored_name(point)),
                byte(element.component_type.to_code()),
                byte(point.effective(element.kind).to_code()),
                numbers(element.indices.iter().copied()),
                byte(element.interpolation.to_code()),
                Node::I32(element.rows()),
                byte(element.columns),
                Node::I32(register),
                byte(column),
                tagged([
                    (ElementTag::Stream, nonzero(element.stream)),
                    (
                        ElementTag::DynamicallyIndexed,
                        nonzero(element.dynamically_indexed.bits().into()),
                    ),
                    (ElementTag::Usage, nonzero(element.usage.bits().into()).filter(|_| has_usage)),
                ]),
            ])
        }))
    }))
}

pub(super) fn view_id_state(info: &ModuleInfo) -> Option<Node> {
    let entry = info.entry().filter(|_| info.validator().has(Behavior::PsvSignatures))?;
    let dependencies = entry.dependencies.as_ref()?;
    let mut words = vec![scalar_count(&entry.inputs, 0)];
    for shape in TableShape::of(entry.stage) {
        let (inputs, outputs) = (shape.input_scalars(entry), shape.output_scalars(entry));
        // Each table is led by the count of the signature that no earlier one has given.
        words.push(if shape.from == SignatureKind::Input { outputs } else { inputs });
        let table = dependencies.table(shape);
        if shape.has_view_id() && info.flags.contains(ShaderFlags::VIEW_ID) {
            words.extend(table.view_id.words(outputs));
        }
        words.extend(table.rows(inputs).flat_map(|row| row.words(outputs)));
    }
    words.iter().any(|&word| word != 0).then(|| tuple([Node::Words(words)]))
}
