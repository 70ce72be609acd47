#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| git_memory_fuzz::front_matter(
    &String::from_utf8_lossy(input)
));
