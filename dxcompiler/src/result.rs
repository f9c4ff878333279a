//! `IDxcResult`, and its base `IDxcOperationResult`.

use std::sync::Arc;

use dxpack::dxc::Outputs;

use crate::abi::{Bool, Guid, Out, Status, guard, narrow};
use crate::blob;
use crate::com::{Interface, Object, Pointer, This};

const INTERFACES: &[Interface] = &[Interface {
    ids: &[
        Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2),
        Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659),
    ],
    methods: unknown_and![
        status,
        primary,
        errors,
        has_output,
        output,
        output_count,
        kind_at,
        primary_kind
    ],
}];

/// `DXC_OUT_KIND`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Kind(u32);

impl Kind {
    const NONE: Self = Self(0);
    pub const OBJECT: Self = Self(1);
    const ERRORS: Self = Self(2);
    pub const PDB: Self = Self(3);
    pub const SHADER_HASH: Self = Self(4);
    pub const DISASSEMBLY: Self = Self(5);
    pub const HLSL: Self = Self(6);
    pub const TEXT: Self = Self(7);
    pub const REFLECTION: Self = Self(8);
    pub const ROOT_SIGNATURE: Self = Self(9);
}

struct Output {
    kind: Kind,
    blob: Arc<Object>,
    name: Option<String>,
}

/// The outputs of an operation. The messages are always among them, though they may be empty.
pub struct Operation {
    status: Status,
    primary: Kind,
    outputs: Vec<Output>,
}

impl Operation {
    pub fn new(status: Status, messages: &str) -> Self {
        Self { status, primary: Kind::NONE, outputs: Vec::new() }.with(
            Kind::ERRORS,
            blob::text(messages),
            None,
        )
    }

    /// A failure with this error, or a success with one output.
    pub fn of(outcome: dxpack::Result<(Kind, Arc<Object>)>, failure: Status) -> Self {
        match outcome {
            Ok((kind, blob)) => Self::new(Status::OK, "").with(kind, blob, None),
            Err(error) => Self::new(failure, &format!("error: {error}\n")),
        }
    }

    /// The first output after the messages is the primary one.
    pub fn with(mut self, kind: Kind, blob: Arc<Object>, name: Option<String>) -> Self {
        if self.primary == Kind::NONE && kind != Kind::ERRORS {
            self.primary = kind;
        }
        self.outputs.push(Output { kind, blob, name });
        self
    }

    pub fn into_object(self) -> Arc<Object> {
        Object::new(INTERFACES, self)
    }

    /// An output, with its name.
    pub fn find(&self, kind: Kind) -> Option<(Arc<Object>, Option<&str>)> {
        let output = self.outputs.iter().find(|output| output.kind == kind)?;
        Some((Arc::clone(&output.blob), output.name.as_deref()))
    }

    /// Callers of the older interface expect a blob even where there is no output.
    fn give(&self, kind: Kind, out: Out<Pointer>) -> Status {
        guard(|| self.find(kind).map_or_else(|| blob::binary(&[]), |(blob, _)| blob).give(out))
    }
}

impl From<Outputs> for Operation {
    fn from(outputs: Outputs) -> Self {
        let status = if outputs.succeeded() { Status::OK } else { Status::FAIL };
        let mut operation = Self::new(status, &outputs.messages());
        let (pdb, pdb_name) = outputs.pdb.map(|pdb| (pdb.bytes, pdb.name)).unzip();
        for (kind, bytes, name) in [
            (Kind::OBJECT, outputs.object, None),
            (Kind::PDB, pdb, pdb_name),
            (Kind::SHADER_HASH, outputs.hash, None),
            (Kind::REFLECTION, outputs.reflection, None),
            (Kind::ROOT_SIGNATURE, outputs.root_signature, None),
        ] {
            if let Some(bytes) = bytes {
                operation = operation.with(kind, blob::binary(&bytes), name);
            }
        }
        let text = outputs.preprocessed.into_iter();
        text.fold(operation, |it, text| it.with(Kind::HLSL, blob::text(text), None))
    }
}

extern "system" fn status(this: This, out: Out<Status>) -> Status {
    guard(|| out.set(this.get::<Operation>().status))
}

extern "system" fn primary(this: This, out: Out<Pointer>) -> Status {
    let operation: &Operation = this.get();
    operation.give(operation.primary, out)
}

extern "system" fn errors(this: This, out: Out<Pointer>) -> Status {
    this.get::<Operation>().give(Kind::ERRORS, out)
}

extern "system" fn has_output(this: This, kind: Kind) -> Bool {
    this.get::<Operation>().find(kind).is_some().into()
}

extern "system" fn output(
    this: This,
    kind: Kind,
    id: Option<&Guid>,
    out: Out<Pointer>,
    out_name: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        out_name.clear();
        let (blob, name) = this.get::<Operation>().find(kind).ok_or(Status::INVALID_ARGUMENT)?;
        blob.query(id, out)?;
        name.filter(|_| !out_name.is_null())
            .map_or(Ok(()), |name| blob::wide_text(name).give(out_name))
    })
}

extern "system" fn output_count(this: This) -> u32 {
    narrow(this.get::<Operation>().outputs.len())
}

extern "system" fn kind_at(this: This, index: u32) -> Kind {
    this.get::<Operation>().outputs.get(index as usize).map_or(Kind::NONE, |output| output.kind)
}

extern "system" fn primary_kind(this: This) -> Kind {
    this.get::<Operation>().primary
}
