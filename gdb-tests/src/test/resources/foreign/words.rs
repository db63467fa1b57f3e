#[inline(always)]
fn weigh<T: AsRef<str>>(word: T) -> usize {
    word.as_ref().bytes().map(|byte| byte as usize).sum()
}

fn main() {
    println!("{}", std::env::args().map(|word| weigh(word) % 7).sum::<usize>());
}
