plugins {
    application
    id("org.graalvm.buildtools.native") version "1.1.18"
}

application { mainClass.set("shop.Main") }
tasks.compileJava { options.release.set(17) }

repositories { mavenCentral() }

// The plugin opens its metadata repository even if it is disabled, and by default falls back to GitHub for it.
val metadataArchive = configurations.detachedConfiguration(
    dependencies.create("org.graalvm.buildtools:graalvm-reachability-metadata:1.1.18:repository@zip")).singleFile

graalvmNative {
    metadataRepository {
        enabled.set(false)
        uri.set(metadataArchive.toURI())
    }
    binaries.named("main") { quickBuild.set(true) }
}

