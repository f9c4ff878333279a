//! Containers that others ship, from `../shared/corpus/wild`.

use crate::inspect::*;

pub fn wild() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/wild")
}

#[test]
#[ignore = "needs ../shared"]
fn shipped_files_come_back_from_json() {
    for (name, bytes) in containers_in(wild()) {
        assert!(reassembled(&bytes, |_| {}).unwrap() == bytes, "{name}");
    }
}
