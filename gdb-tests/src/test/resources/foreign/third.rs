#![no_std]

extern "C" {
    fn __real_main(argc: i32, argv: *const *const u8) -> i32;
}

enum Baton {
    Held { by: i32 },
    Dropped,
}

#[no_mangle]
pub unsafe extern "C" fn through_rust(argc: i32, argv: *const *const u8) -> i32 {
    let baton = if argc > 0 { Baton::Held { by: 3 } } else { Baton::Dropped };
    let status = __real_main(argc, argv);
    match baton {
        Baton::Held { by } => status + by - 3,
        Baton::Dropped => 1,
    }
}
