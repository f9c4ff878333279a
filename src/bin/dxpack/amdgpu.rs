//! `dxpack amdgpu`.

use std::path::{Path, PathBuf};

use dxpack::TextSyntax;
use dxpack::amdgpu::{Dialect, Notes, PalUpdate, Syntax};

use crate::files;
use crate::report::{self, About, Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the notes of an AMDGPU object, or a module's PAL metadata, as assembler directives
    Dump(Dump),
    /// Turn the note directives in an assembly file into an object, or add them to one
    Assemble(Assemble),
}

#[derive(clap::Args)]
pub struct Dump {
    /// A relocatable or linked object, an LLVM module as bitcode or text, or - for standard input
    file: PathBuf,
    /// Print JSON for scripts
    #[arg(long)]
    json: bool,
    /// Read the bytes of a .note section, not an object
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    syntax: SyntaxOptions,
}

#[derive(clap::Args)]
pub struct Assemble {
    /// Assembly text, or - for standard input. Lines that write no note are passed over
    file: PathBuf,
    /// Where to write the result [default with --into: that object]
    #[arg(short, long, value_name = "OUT", required_unless_present = "into")]
    output: Option<PathBuf>,
    /// Write only the bytes of the .note section
    #[arg(long, conflicts_with = "into")]
    raw: bool,
    /// Add the notes to this relocatable object, in place of any of the same kind
    #[arg(long, value_name = "OBJECT")]
    into: Option<PathBuf>,
    /// Merge with the object's PAL metadata: registers are ORed, and other new values win
    #[arg(long, requires = "into", conflicts_with = "raw")]
    merge: bool,
    /// The target in the ELF header, such as gfx1100 [default: the one that the text names]
    #[arg(long, conflicts_with_all = ["raw", "into"])]
    target: Option<String>,
    #[command(flatten)]
    syntax: SyntaxOptions,
}

#[derive(clap::Args)]
struct SyntaxOptions {
    /// The era of directive names and of legacy PAL rules
    #[arg(long, value_name = "today|2017", default_value_t)]
    dialect: Dialect,
    /// The note type that holds the YAML of the 2016 directive pair
    #[arg(long, value_name = "TYPE", default_value_t = Syntax::default().yaml_2016_type)]
    yaml_2016_type: u32,
}

impl SyntaxOptions {
    fn get(&self) -> Syntax {
        let mut syntax = Syntax::new(self.dialect);
        syntax.yaml_2016_type = self.yaml_2016_type;
        syntax
    }
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Dump(dump) => dump.run(),
            Self::Assemble(assemble) => assemble.run(),
        }
    }
}

impl Dump {
    fn run(self) -> Outcome {
        let bytes = files::read(&self.file)?;
        let notes = match self.raw {
            true => Notes::from_section(&bytes),
            false if Notes::is_module(&bytes) => Notes::from_module(&bytes, self.syntax.dialect),
            false => Notes::from_elf(&bytes),
        };
        let notes = notes.about_input(&self.file, &bytes)?;
        let text = if self.json { notes.to_json() } else { notes.to_directives(self.syntax.get()) };
        files::print(text.about(&self.file)?)?;
        notes.warnings().iter().for_each(|warning| report::warn(&self.file, warning));
        if notes.notes.is_empty() {
            report::warn(&self.file, "it has no notes");
        }
        // A damaged note is still printed, as data, so that the others can be used.
        notes.notes.iter().try_for_each(|note| note.decode().map(drop)).about(&self.file)
    }
}

impl Assemble {
    fn run(self) -> Outcome {
        let into = self.into.as_deref();
        if files::is_standard_stream(&self.file) && into.is_some_and(files::is_standard_stream) {
            return Err(Failure::usage(
                "only one of the text and the object can be standard input",
            ));
        }
        let output = self.output.as_deref().or(into).unwrap_or(Path::new("-"));
        let mut notes = self.load()?;
        let bytes = if let Some(object) = into {
            let merge = self.merge.then_some(PalUpdate::Merge(self.syntax.dialect));
            notes.add_to_elf(&files::read(object)?, merge.unwrap_or_default()).about(object)?
        } else if self.raw {
            notes.to_section().about(&self.file)?
        } else {
            notes.target = self.target.clone().or(notes.target);
            let object = notes.to_elf().about(&self.file)?;
            if Notes::from_elf(&object).about(&self.file)?.target.is_none() {
                let advice = "to link the object with code, name one with --target";
                report::warn(&self.file, format!("the text names no processor: {advice}"));
            }
            object
        };
        files::write(output, &bytes)
    }

    fn load(&self) -> Outcome<Notes> {
        let text = files::read_text_as(&self.file, TextSyntax::Assembly)?;
        let notes =
            Notes::from_directives(&text, self.syntax.get()).about_text(&self.file, &text)?;
        notes.warnings().iter().for_each(|warning| report::warn(&self.file, warning));
        if notes.notes.is_empty() {
            report::warn(&self.file, "no directive in it writes a note");
        }
        Ok(notes)
    }
}
