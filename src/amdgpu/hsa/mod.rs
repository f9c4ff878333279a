//! HSA metadata of code objects v3 to v6: how compute runtimes learn to launch a kernel.
//!
//! ```
//! use dxpack::amdgpu::Notes;
//! use dxpack::amdgpu::hsa::{Argument, Kernel, Metadata, ValueKind};
//!
//! let mut kernel = Kernel::new("scale").with_argument(Argument::new(ValueKind::ByValue, 0, 4));
//! (kernel.vgpr_count, kernel.sgpr_count) = (2, 8);
//! let mut metadata = Metadata::new(5, "gfx900")?;
//! metadata.kernels.push(kernel);
//!
//! let object = Notes::new([metadata.into_note()?]).to_elf()?;
//! assert_eq!(Notes::from_elf(&object)?.hsa_kernels()?[0].symbol, "scale.kd");
//! # Ok::<(), dxpack::Error>(())
//! ```

mod field;
mod names;

pub use names::{Access, AddressSpace, Language, ValueKind};

use super::target::{Os, Target};
use super::value::ValueError;
use super::{Content, Map, Note, Value};
use crate::{Error, Result};
use field::{Field, record};

record! {
    /// What one HSA metadata note says.
    pub struct Metadata {
        /// The version of the metadata: 1.0 in code object v3, 1.1 in v4, and 1.2 in v5 and v6.
        version: [u32; 2] = "amdhsa.version",
        /// The target's full name, from code object v4 on.
        target: Option<String> = "amdhsa.target",
        /// The argument sizes and the format of each `printf` call.
        printf: Option<Vec<String>> = "amdhsa.printf",
        /// The kernels.
        kernels: Vec<Kernel> = "amdhsa.kernels",
    }
}

record! {
    /// A kernel and the resources that it needs.
    pub struct Kernel {
        /// Its name in the source.
        name: String = ".name",
        /// The ELF symbol of its descriptor.
        symbol: String = ".symbol",
        /// Its arguments, the hidden ones included.
        args: Option<Vec<Argument>> = ".args",
        /// Bytes of arguments.
        kernarg_segment_size: u64 = ".kernarg_segment_size",
        /// The alignment of the arguments.
        kernarg_segment_align: u32 = ".kernarg_segment_align",
        /// Bytes of LDS for each work-group, without what is allocated at launch.
        group_segment_fixed_size: u64 = ".group_segment_fixed_size",
        /// Bytes of scratch for each work-item, without a dynamic stack.
        private_segment_fixed_size: u64 = ".private_segment_fixed_size",
        /// Lanes in a wave: 32 or 64.
        wavefront_size: u32 = ".wavefront_size",
        /// Scalar registers.
        sgpr_count: u32 = ".sgpr_count",
        /// Vector registers.
        vgpr_count: u32 = ".vgpr_count",
        /// Accumulation registers.
        agpr_count: Option<u32> = ".agpr_count",
        /// The most work-items that a work-group may have.
        max_flat_workgroup_size: u32 = ".max_flat_workgroup_size",
        /// Spills of scalar registers.
        sgpr_spill_count: Option<u32> = ".sgpr_spill_count",
        /// Spills of vector registers.
        vgpr_spill_count: Option<u32> = ".vgpr_spill_count",
        /// Its source language.
        language: Option<Language> = ".language",
        /// The major and minor version of that language.
        language_version: Option<[u32; 2]> = ".language_version",
        /// The one size of work-group that it may be launched with.
        reqd_workgroup_size: Option<[u32; 3]> = ".reqd_workgroup_size",
        /// The size of work-group that it is likely to be launched with.
        workgroup_size_hint: Option<[u32; 3]> = ".workgroup_size_hint",
        /// The type that it mostly computes with.
        vec_type_hint: Option<String> = ".vec_type_hint",
        /// The symbol through which other kernels enqueue it.
        device_enqueue_symbol: Option<String> = ".device_enqueue_symbol",
        /// Whether its stack can grow at run time.
        uses_dynamic_stack: Option<bool> = ".uses_dynamic_stack",
        /// 1 if a work-group may spread over a work-group processor.
        workgroup_processor_mode: Option<u32> = ".workgroup_processor_mode",
        /// 1 if the grid must be a multiple of the work-group's size.
        uniform_work_group_size: Option<u32> = ".uniform_work_group_size",
    }
}

record! {
    /// An argument of a kernel.
    pub struct Argument {
        /// What it is.
        value_kind: ValueKind = ".value_kind",
        /// Its first byte among the kernel's arguments.
        offset: u64 = ".offset",
        /// Its size in bytes.
        size: u64 = ".size",
        /// Its name in the source.
        name: Option<String> = ".name",
        /// Its type in the source.
        type_name: Option<String> = ".type_name",
        /// The alignment of the LDS that it points to.
        pointee_align: Option<u64> = ".pointee_align",
        /// Where it points.
        address_space: Option<AddressSpace> = ".address_space",
        /// The access that the source declares.
        access: Option<Access> = ".access",
        /// The access that the code makes.
        actual_access: Option<Access> = ".actual_access",
        /// Whether it is `const`.
        is_const: Option<bool> = ".is_const",
        /// Whether it is `restrict`.
        is_restrict: Option<bool> = ".is_restrict",
        /// Whether it is `volatile`.
        is_volatile: Option<bool> = ".is_volatile",
        /// Whether it is a `pipe`.
        is_pipe: Option<bool> = ".is_pipe",
    }
}

impl Metadata {
    /// Metadata with no kernels, for a code object from v3 to v6 and a target such as `gfx1100`.
    pub fn new(code_object_version: u32, target: &str) -> Result<Self> {
        let minor = match code_object_version {
            3 => 0,
            4 => 1,
            5 | 6 => 2,
            other => {
                let message = format!("code object v{other} is not one of v3 to v6");
                return Err(Error::unsupported(message));
            }
        };
        let target = Target::parse(target, Os::Hsa)?.to_string();
        Ok(Self { version: [1, minor], target: (minor > 0).then_some(target), ..Self::default() })
    }

    /// Checks the root of a note. A missing key or a wrong type is refused with its key path.
    pub fn from_map(root: Map) -> Result<Self> {
        Ok(Self::from_entries(root)?)
    }

    /// The note that says this.
    pub fn into_note(self) -> Result<Note> {
        Content::MsgPack(self.into_entries()).encode()
    }
}

impl Kernel {
    /// A kernel with the symbol `NAME.kd`, waves of 64, up to 1024 work-items and no resources.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            symbol: format!("{name}.kd"),
            kernarg_segment_align: 4,
            wavefront_size: 64,
            max_flat_workgroup_size: 1024,
            ..Self::default()
        }
    }

    /// Adds an argument, and grows [`kernarg_segment_size`](Self::kernarg_segment_size) to hold it.
    #[must_use]
    pub fn with_argument(mut self, argument: Argument) -> Self {
        let end = argument.offset.saturating_add(argument.size);
        self.kernarg_segment_size = self.kernarg_segment_size.max(end);
        self.args.get_or_insert_default().push(argument);
        self
    }
}

impl Argument {
    /// An argument with only its required fields.
    pub fn new(value_kind: ValueKind, offset: u64, size: u64) -> Self {
        Self { value_kind, offset, size, ..Self::default() }
    }
}
