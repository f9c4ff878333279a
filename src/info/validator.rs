//! The validator version, and the one table of everything that depends on it.

use super::ShaderModel;
use super::version::version;

version! {
    /// The version of Microsoft's validator that a module is made for. It picks every layout.
    ValidatorVersion
}

impl ValidatorVersion {
    /// Version 0.0: no version check, the newest layouts and no digest.
    pub const UNVALIDATED: Self = Self::new(0, 0);
    pub(crate) const NEWEST: Self = Self::new(1, 10);

    pub(crate) fn default_for(model: ShaderModel) -> Self {
        match model {
            ShaderModel::OFFLINE => Self::UNVALIDATED,
            _ => Self::needed_by(model.max(ShaderModel::NEWEST_RELEASED)),
        }
    }

    /// Shader model 6.N came with validator 1.N.
    pub(crate) fn needed_by(model: ShaderModel) -> Self {
        Self::new(1, model.minor())
    }

    pub(crate) fn has(self, behavior: Behavior) -> bool {
        self == Self::UNVALIDATED || self >= behavior.since()
    }

    /// Whether a subobject that needs ray-tracing tier 1.1 makes every function need it.
    pub(crate) fn spreads_subobject_tier(self) -> bool {
        self.has(Behavior::MeshStages) && !self.has(Behavior::FlagsFollowCalls)
    }
}

macro_rules! behaviors {
    ($($minor:literal => { $($(#[$doc:meta])* $behavior:ident,)+ })+) => {
        /// Something that holds from one validator version on.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Behavior {
            $($($(#[$doc])* $behavior,)+)+
        }

        impl Behavior {
            pub(crate) fn since(self) -> ValidatorVersion {
                match self {
                    $($(Self::$behavior)|+ => ValidatorVersion::new(1, $minor),)+
                }
            }
        }
    };
}

behaviors! {
    1 => {
        /// A 36-byte PSV0 record, followed by signature elements and dependency tables.
        PsvSignatures,
        /// Only typed UAV loads of several components need the additional formats.
        ExactUavLoadFlag,
    }
    3 => {
        Libraries,
    }
    4 => {
        Subobjects,
        /// An array index read by a hull or domain shader needs its feature too.
        TessellationArrayIndexFlag,
    }
    5 => {
        HashPart,
        UsageMasks,
        /// A boolean in a signature is an unsigned integer, no longer of unknown type.
        TypedBooleans,
        /// Stage masks include mesh and amplification, and operands can narrow them.
        MeshStages,
    }
    6 => {
        /// A 48-byte PSV0 record with thread counts; bindings have a kind and flags.
        PsvThreads,
        Atomic64Resources,
        BarycentricsFlag,
        /// Every register of a UAV array counts towards the limit of eight.
        UavRegistersCounted,
    }
    7 => {
        /// Parts are padded to four bytes, and equal semantic names are stored once.
        AlignedSignatures,
        /// `annotateHandle` in a library no longer raises the minimum shader model, as in 1.6.
        TranslatableHandles,
        /// A library's entries may carry root signatures in their metadata.
        EntryRootSignatures,
    }
    8 => {
        /// A 52-byte PSV0 record with the entry's name.
        PsvEntryName,
        /// Wider RDAT function records, and the node tables.
        Nodes,
        /// Flags follow what each function and its callees really use.
        FlagsFollowCalls,
    }
    9 => {
        SamplerFeedbackFlag,
        ReorderCoherent,
    }
    10 => {
        /// A 56-byte PSV0 record with the group-shared size.
        PsvGroupShared,
        /// RDAT's signature and stage tables, for preview shader models only.
        RdatStageTables,
    }
}
