//! Command lines from the parameters of a call, and `IDxcCompilerArgs`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::abi::{
    self, Array, Define, Guid, Length, Shared, Status, Text, WideChar, WideText, guard, narrow,
};
use crate::com::{Interface, Object, This};

const INTERFACES: &[Interface] = &[Interface {
    ids: &[Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d)],
    methods: unknown_and![pointers, count, add, add_utf8, add_defines],
}];

pub fn words(arguments: &[WideText]) -> Vec<String> {
    arguments.iter().filter_map(WideText::get).collect()
}

fn definitions(defines: &[Define]) -> impl Iterator<Item = String> {
    defines.iter().filter_map(|Define { name, value }| {
        Some(format!("-D{}={}", name.get()?, value.get().unwrap_or("1".into())))
    })
}

/// One command line for the separate parameters of the older calls. Those win over `arguments`.
pub fn command_line(
    name: Option<String>,
    entry: Option<String>,
    profile: Option<String>,
    arguments: &[WideText],
    defines: &[Define],
) -> Vec<String> {
    let mut words = Vec::from_iter(name.into_iter().chain(words(arguments)));
    for (flag, value) in [("-E", entry), ("-T", profile)] {
        words.extend(
            value
                .filter(|value| !value.is_empty())
                .into_iter()
                .flat_map(|value| [flag.into(), value]),
        );
    }
    words.extend(definitions(defines));
    words
}

#[derive(Default)]
struct Words {
    texts: Vec<Vec<WideChar>>,
    pointers: Vec<Shared<WideChar>>,
}

impl Words {
    fn of(this: &This) -> MutexGuard<'_, Self> {
        this.get::<Mutex<Self>>().lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn extend(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> abi::Outcome {
        for text in words.into_iter().map(|word| abi::to_wide(word.as_ref())) {
            self.pointers.push(Shared(text.as_ptr()));
            self.texts.push(text);
        }
        Ok(())
    }
}

pub fn new(command_line: &[String]) -> Arc<Object> {
    let mut words = Words::default();
    _ = words.extend(command_line);
    Object::new(INTERFACES, Mutex::new(words))
}

extern "system" fn pointers(this: This) -> *const Shared<WideChar> {
    Words::of(&this).pointers.as_ptr()
}

extern "system" fn count(this: This) -> u32 {
    narrow(Words::of(&this).pointers.len())
}

extern "system" fn add(this: This, arguments: Array<WideText>, count: Length) -> Status {
    guard(|| Words::of(&this).extend(words(arguments.get(count))))
}

extern "system" fn add_utf8(this: This, arguments: Array<Text>, count: Length) -> Status {
    let words = arguments.get(count).iter().filter_map(Text::get);
    guard(|| Words::of(&this).extend(words.map(|word| word.to_string_lossy())))
}

extern "system" fn add_defines(this: This, defines: Array<Define>, count: Length) -> Status {
    guard(|| Words::of(&this).extend(definitions(defines.get(count))))
}
