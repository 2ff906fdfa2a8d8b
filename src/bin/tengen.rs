fn main() -> std::process::ExitCode {
    tengen::cli::main()
}
