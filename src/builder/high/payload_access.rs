//! Payload access qualifiers, with which a driver keeps a member only while a stage needs it.

use super::object_types::{ObjectForm, is_field};
use super::objects::ObjectType;
use super::shape::expected;
use crate::builder::ModuleBuilder;
use crate::builder::owner::expect_count;
use crate::info::DataType;
use crate::info::names::PAYLOAD_ANNOTATIONS;

/// Leads the list in which each struct is followed by its annotation.
const STRUCT_TAG: u32 = 0;
/// Leads a member's list, before its mask.
const ACCESS_TAG: u32 = 0;

bitflags::bitflags! {
    /// The stages that read and write one member of a ray's payload.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PayloadAccess: u32 {
        /// `read(caller)`
        const CALLER_READS = 1 << 0;
        /// `write(caller)`
        const CALLER_WRITES = 1 << 1;
        /// `read(closesthit)`
        const CLOSEST_HIT_READS = 1 << 4;
        /// `write(closesthit)`
        const CLOSEST_HIT_WRITES = 1 << 5;
        /// `read(miss)`
        const MISS_READS = 1 << 8;
        /// `write(miss)`
        const MISS_WRITES = 1 << 9;
        /// `read(anyhit)`
        const ANY_HIT_READS = 1 << 12;
        /// `write(anyhit)`
        const ANY_HIT_WRITES = 1 << 13;
    }
}

/// States the access to each member of a payload's struct, from shader model 6.6.
///
/// A member that is a payload itself has none of its own.
#[track_caller]
pub fn annotate_payload(module: &mut ModuleBuilder, ty: &DataType, members: &[PayloadAccess]) {
    module.attempt_outer("annotate_payload", |module| {
        let DataType::Struct(declared) = ty else { return Err(expected("a struct", ty)) };
        expect_count(members.len(), declared.members.len(), "members")?;
        let fields = declared.members.iter().zip(members).filter(|(member, _)| is_field(member));
        let structure = ObjectType::new(module, ty, ObjectForm::Vector)?.structure;
        let structure = module.ty(structure)?;
        let ir = &mut module.ir;
        let number = |ir: &mut crate::ir::Module, value: u32| {
            let value = ir.intern_integer(32, value.into());
            Some(ir.intern_metadata_value(value))
        };
        let members = Vec::from_iter(fields.map(|(_, access)| {
            let pair = [ACCESS_TAG, access.bits()].map(|value| number(ir, value));
            Some(ir.intern_metadata_tuple(&pair))
        }));
        let earlier = ir.named_metadata(PAYLOAD_ANNOTATIONS).and_then(|nodes| *nodes.first()?);
        let earlier = earlier.and_then(|list| ir.metadata_tuple(list)).map(<[_]>::to_vec);
        let mut list = earlier.unwrap_or_else(|| vec![number(ir, STRUCT_TAG)]);
        let sample = ir.undef(structure);
        list.extend(
            [ir.intern_metadata_value(sample), ir.intern_metadata_tuple(&members)].map(Some),
        );
        let list = ir.intern_metadata_tuple(&list);
        ir.set_named_metadata(PAYLOAD_ANNOTATIONS, &[list]);
        Ok(())
    });
}
