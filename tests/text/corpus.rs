//! All of DXC's listings in `../shared`.

use crate::text::*;

#[test]
#[ignore = "needs ../shared"]
fn every_listing_equals_that_of_dxc_and_is_read_back() {
    let corpus = in_package("../shared/corpus");
    for path in files_in(corpus.join("listings"), "ll") {
        let name = path.with_extension("dxil");
        let container = fs::read(corpus.join("dxc").join(name.file_name().unwrap())).unwrap();
        assert_matches_listing(&container, &path);
    }
}
