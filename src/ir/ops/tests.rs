use super::*;
use crate::support::code::Coded;

#[test]
fn operands_of_one_meaning_stand_together() {
    for &op in DxOp::ALL {
        let parameters = op.definition().parameters;
        let mut runs: Vec<_> = parameters.iter().map(|parameter| parameter.operand).collect();
        runs.dedup();
        for (at, operand) in runs.iter().enumerate() {
            assert!(operand.is_none() || !runs[..at].contains(operand), "{op}: {operand:?}");
        }
    }
}

mod dxc {
    use std::fmt::Write;
    use std::process::Command;

    use super::*;

    /// Prints each operation of DXC's database as `row` does.
    const SCRIPT: &str = r#"
import hctdb
for op in hctdb.db_dxil().get_dxil_ops():
    if op.is_reserved: continue
    typed = op.dxil_opid < 1 << 31
    operands = "".join(f" {p.name}{'!' * p.is_const}" + f":{p.llvm_type}" * typed for p in op.ops[2:])
    stages = sorted(op.shader_stages) if len(set(op.shader_stages)) < 16 else []
    traits = [op.is_wave, op.is_gradient or op.is_deriv, op.is_barrier, op.is_feedback]
    print(op.dxil_opid, op.name, op.dxil_class.lower() + operands, "->", op.ops[0].llvm_type * typed,
        "".join(sorted(set(op.oload_types))) * typed, op.fn_attr, "%d.%d" % op.shader_model,
        int(bool(op.shader_model_translated)), ",".join(stages), "".join(str(int(t)) for t in traits),
        ",".join(sorted(op.props.get("counters", ()))))
"#;

    /// The database's names for a slot.
    fn spellings(slot: Slot) -> &'static [&'static str] {
        match slot {
            Slot::Void => &["v"],
            Slot::I1 => &["i1"],
            Slot::I8 => &["i8", "u8"],
            Slot::I16 => &["i16"],
            Slot::I32 => &["i32", "u32"],
            Slot::I64 => &["i64"],
            Slot::F16 => &["h"],
            Slot::F32 => &["f"],
            Slot::F64 => &["d"],
            Slot::FloatPointer => &["pf32"],
            Slot::T => &["$o", "$udt", "$obj"],
            Slot::BoolLikeT => &["$o_i1"],
            Slot::I32LikeT => &["$o_i32"],
            Slot::ElementOfT => &["$elt"],
            Slot::ResRet => &["$r"],
            Slot::CBufRet => &["$cb"],
            Slot::FourT => &["$vec4"],
            Slot::Handle => &["res"],
            Slot::NodeHandle => &["nodehandle"],
            Slot::NodeRecordHandle => &["noderecordhandle"],
            Slot::HitObject => &["hit_object"],
            Slot::ResBind => &["resbind"],
            Slot::Properties => &["resproperty"],
            Slot::NodeInfo => &["nodeproperty"],
            Slot::NodeRecordInfo => &["noderecordproperty"],
            Slot::FourI32 => &["fouri32"],
            Slot::TwoI32 => &["twoi32"],
            Slot::I32AndCarry => &["i32c"],
            Slot::SplitDouble => &["splitdouble"],
            Slot::Dimensions => &["dims"],
            Slot::SamplePos => &["SamplePos"],
            Slot::BytePointer | Slot::Unchecked => &[""],
        }
    }

    fn sorted_names(names: impl Iterator<Item = String>) -> String {
        let mut names: Vec<_> = names.collect();
        names.sort();
        names.join(",")
    }

    /// Of a slot's spellings this takes the one that `theirs` has in the same place.
    fn row(op: DxOp, theirs: &str) -> String {
        let definition = op.definition();
        let is_typed = !op.is_experimental();
        let spell = |slot: Slot, before: &str| {
            let spellings = spellings(slot).iter().copied();
            let is_theirs = |spelling: &&str| theirs.contains(&format!("{before}{spelling} "));
            spellings
                .clone()
                .find(is_theirs)
                .or(spellings.last())
                .filter(|_| is_typed)
                .unwrap_or("")
        };
        let mut row = format!("{} {op} {}", op.to_code(), definition.class.to_lowercase());
        for (parameter, name) in definition.parameters.iter().zip(definition.parameter_names()) {
            let mark = if parameter.is_constant { "!" } else { "" };
            let head = format!(" {name}{mark}{}", if is_typed { ":" } else { "" });
            write!(row, "{head}{}", spell(parameter.ty, &head)).unwrap();
        }
        let overloads = definition.overloads;
        let letters = overloads
            .iter()
            .filter_map(|flag| "hfd18wiluo<".chars().nth(flag.bits().trailing_zeros() as usize));
        let mut letters: Vec<_> = letters.chain(overloads.is_empty().then_some('v')).collect();
        letters.retain(|_| is_typed);
        letters.sort_unstable();
        let effects = match definition.effects {
            Effects::Pure => "rn",
            Effects::Reads => "ro",
            Effects::Any => "",
            Effects::Synchronizes => "nd",
            Effects::Exits => "nr",
            Effects::ArgumentMemory => "amo",
        };
        let stages = definition.stages.iter_names().filter(|_| !definition.stages.is_all());
        let traits = [Traits::WAVE, Traits::DERIVATIVE, Traits::BARRIER, Traits::FEEDBACK];
        write!(
            row,
            " -> {} {} {effects} {} {} {} {} {}",
            spell(definition.result, "-> "),
            String::from_iter(letters),
            definition.model,
            u8::from(definition.is_linked_to_any_model),
            sorted_names(stages.map(|(name, _)| name.to_lowercase().replace('_', ""))),
            String::from_iter(traits.map(|each| if op.is(each) { '1' } else { '0' })),
            sorted_names(definition.counters.iter_names().map(|(name, _)| name.to_lowercase())),
        )
        .unwrap();
        row
    }

    #[test]
    #[ignore = "needs Python, and DXC's source in DXC_SOURCE"]
    fn the_table_is_that_of_dxc() {
        let source = std::path::PathBuf::from(std::env::var_os("DXC_SOURCE").unwrap());
        let mut python = Command::new("python3");
        let output =
            python.args(["-B", "-c", SCRIPT]).current_dir(source.join("utils/hct")).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let theirs = String::from_utf8(output.stdout).unwrap();
        let rows = DxOp::ALL.iter().zip(theirs.lines());
        let rows = rows.map(|(&op, theirs)| (row(op, theirs), theirs));
        let differing = rows.filter(|(ours, theirs)| ours != theirs);
        let report: String =
            differing.map(|(ours, theirs)| format!("- {theirs}\n+ {ours}\n")).collect();
        assert!(report.is_empty(), "{report}");
        assert_eq!(DxOp::ALL.len(), theirs.lines().count());
    }
}
