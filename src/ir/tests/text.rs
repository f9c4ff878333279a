//! Printing and parsing are inverses.

use proptest::prelude::*;

use super::describe::describe;
use super::generate::generate;
use crate::ir::*;

/// Bitcode holds some things that text cannot: a repeated name, `shl` on floats, `fcmp` on
/// integers, flags that an operation does not have, and two forms of an undefined aggregate.
fn make_spellable(module: &mut Module) {
    for id in module.constants.ids() {
        let is_undef = |&member: &Value| module.constant(member) == Some(ConstantKind::Undef);
        if matches!(module[id].kind, ConstantKind::Aggregate(all) if module[all].iter().all(is_undef))
        {
            module[id].kind = ConstantKind::Undef;
        }
    }
    let mut count = 0;
    let mut unique = |module: &mut Module, name: Text| {
        count += 1;
        if name.is_empty() {
            name
        } else {
            module.add_text(format!("{}{count}", module.text(name)))
        }
    };
    for id in module.globals.ids() {
        module[id].symbol.name = unique(module, module[id].symbol.name);
        if module[id].initializer.is_none() {
            module[id].symbol.linkage = Linkage::External;
        } else if module[id].symbol.linkage == Linkage::ExternalWeak {
            module[id].symbol.linkage = Linkage::WeakAny;
        }
    }
    for id in module.functions.ids() {
        module[id].symbol.name = unique(module, module[id].symbol.name);
    }
    for id in module.arguments.ids() {
        module[id].name = unique(module, module[id].name);
    }
    for id in module.blocks.ids() {
        module[id].name = unique(module, module[id].name);
    }
    for id in module.instructions.ids() {
        module.notes_mut(id).name = unique(module, module.notes(id).name);
        let first = module.operands(id).first().and_then(|&operand| module.type_of(operand));
        let is_float = first.is_some_and(|ty| module[ty].is_floating_point());
        module[id].op = spellable(module[id].op, is_float);
    }
}

fn spellable(op: Op, is_float: bool) -> Op {
    use BinaryOp::{Add, Mul, SDiv, SRem, Sub};
    const NONE: MathFlags = MathFlags::NONE;
    match (op, is_float) {
        (Op::Binary { op: Add | Sub | Mul | SDiv | SRem, .. }, true) => op,
        (Op::Binary { flags, .. }, true) => Op::Binary { op: Add, flags },
        (Op::Binary { op, .. }, false) => Op::Binary { op, flags: NONE },
        (Op::Compare { predicate, flags }, true) => {
            Op::Compare { predicate: predicate.min(Predicate::FTrue), flags }
        }
        (Op::Compare { predicate, .. }, false) => {
            Op::Compare { predicate: predicate.max(Predicate::Eq), flags: NONE }
        }
        _ => op,
    }
}

proptest! {
    #![proptest_config(crate::info::arbitrary::seeded(200))]

    #[test]
    fn a_printed_module_is_parsed_back(choices in prop::collection::vec(any::<u64>(), 0..2000)) {
        let mut module = generate(&choices);
        make_spellable(&mut module);
        let text = module.to_text().unwrap();
        let parsed = Module::from_text(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let (found, expected) = (describe(&parsed), describe(&module));
        prop_assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected) {
            prop_assert_eq!(found, expected);
        }
        prop_assert_eq!(parsed.to_text().unwrap(), text);
    }
}
