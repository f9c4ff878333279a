//! `IDxcCompiler`, `IDxcCompiler2` and `IDxcCompiler3`.

use std::io;
use std::path::{Component, Path};
use std::sync::Arc;

use dxpack::dxc::{Action, Arguments};

use crate::abi::{
    self, Array, Buffer, Define, ForeignBlob, ForeignIncludes, Guid, Length, Out, Status, WideChar,
    WideText, guard,
};
use crate::arguments::{command_line, words};
use crate::com::{Interface, Object, Pointer, This};
use crate::result::{Kind, Operation};
use crate::{blob, version, worker};

const INTERFACES: &[Interface] = &[
    Interface {
        ids: &[Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54)],
        methods: unknown_and![compile_buffer, disassemble_buffer],
    },
    Interface {
        ids: &[
            Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617),
            Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37),
        ],
        methods: unknown_and![compile, preprocess, disassemble, compile_with_debug],
    },
    version::INTERFACE,
];

/// In these calls the PDB is an output of its own, unless `-Qembed_debug` is given too.
const SEPARATE_PDB: &str = "-Qstrip_debug";

pub fn new() -> Arc<Object> {
    Object::new(INTERFACES, ())
}

fn run(source: &[u8], command_line: &[String], includes: &ForeignIncludes) -> Operation {
    let arguments = match Arguments::parse(command_line) {
        Ok(arguments) => arguments,
        Err(error) => return Operation::of(Err(error), Status::INVALID_ARGUMENT),
    };
    let resolver = |path: &Path| {
        // Handlers expect a relative path to start as DXC's do.
        let is_bare =
            matches!(path.components().next(), Some(Component::Normal(_) | Component::ParentDir));
        let blob = includes.load(&format!("{}{}", if is_bare { "./" } else { "" }, path.display()));
        blob.and_then(|blob| blob.0.text().ok()).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    let outputs = match worker::run(&arguments, source, resolver) {
        Ok(outputs) => outputs,
        Err(status) => return Operation::new(status, "error: the compiler has failed\n"),
    };
    if arguments.action() == Action::ListDependencies && outputs.succeeded() {
        let rule =
            arguments.output_files(&outputs).map(|mut files| files.pop().map(|file| file.bytes));
        return Operation::of(
            rule.map(|rule| (Kind::TEXT, blob::text(rule.unwrap_or_default()))),
            Status::FAIL,
        );
    }
    outputs.into()
}

extern "system" fn compile_buffer(
    _: This,
    source: Option<&Buffer>,
    arguments: Array<WideText>,
    count: Length,
    includes: ForeignIncludes,
    id: Option<&Guid>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let source = source.ok_or(Status::INVALID_ARGUMENT)?;
        let words = [words(arguments.get(count)), vec![SEPARATE_PDB.into()]].concat();
        run(&abi::to_utf8(source.bytes(), source.code_page), &words, &includes)
            .into_object()
            .query(id, out)
    })
}

extern "system" fn disassemble_buffer(
    _: This,
    shader: Option<&Buffer>,
    id: Option<&Guid>,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let listing = dxpack::disassemble(shader.ok_or(Status::INVALID_ARGUMENT)?.bytes());
        let listing = listing.map(|listing| (Kind::DISASSEMBLY, blob::text(listing)));
        Operation::of(listing, Status::FAIL).into_object().query(id, out)
    })
}

extern "system" fn compile(
    this: This,
    source: ForeignBlob,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: Array<WideText>,
    count: Length,
    defines: Array<Define>,
    define_count: Length,
    includes: ForeignIncludes,
    out: Out<Pointer>,
) -> Status {
    compile_with_debug(
        this,
        source,
        name,
        entry,
        profile,
        arguments,
        count,
        defines,
        define_count,
        includes,
        out,
        Out::NULL,
        Out::NULL,
    )
}

extern "system" fn compile_with_debug(
    _: This,
    source: ForeignBlob,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: Array<WideText>,
    count: Length,
    defines: Array<Define>,
    define_count: Length,
    includes: ForeignIncludes,
    out: Out<Pointer>,
    out_pdb_name: Out<*const WideChar>,
    out_pdb: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        out_pdb_name.clear();
        out_pdb.clear();
        let mut words = command_line(
            name.get(),
            entry.get(),
            profile.get(),
            arguments.get(count),
            defines.get(define_count),
        );
        words.extend((!out_pdb.is_null()).then(|| SEPARATE_PDB.into()));
        let operation = run(&source.text()?, &words, &includes);
        if let Some((pdb, name)) = operation.find(Kind::PDB) {
            // The caller may want neither.
            _ = out_pdb_name.set_allocated(&abi::to_wide(name.unwrap_or_default()));
            _ = pdb.give(out_pdb);
        }
        operation.into_object().give(out)
    })
}

extern "system" fn preprocess(
    _: This,
    source: ForeignBlob,
    name: WideText,
    arguments: Array<WideText>,
    count: Length,
    defines: Array<Define>,
    define_count: Length,
    includes: ForeignIncludes,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let mut words =
            command_line(name.get(), None, None, arguments.get(count), defines.get(define_count));
        words.push("-P".into());
        run(&source.text()?, &words, &includes).into_object().give(out)
    })
}

extern "system" fn disassemble(_: This, shader: ForeignBlob, out: Out<Pointer>) -> Status {
    guard(|| {
        out.clear();
        blob::text(dxpack::disassemble(shader.bytes()?).map_err(|_| Status::FAIL)?).give(out)
    })
}
