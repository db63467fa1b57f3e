package org.dvalin.support;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file that is replaced atomically. It is written under a temporary name in its target's directory and renamed by
 * {@link #commit}. Closing it without a commit leaves nothing behind.
 */
public final class OutputFile implements Closeable {
    /** Copies one kind of attribute between files. */
    public interface AttributeCopier {
        void copy(Path source, Path target) throws IOException;
    }

    private final Path name;
    private final Path target;
    private final TemporaryFile temporary;
    private final FileChannel channel;
    private final List<TemporaryFile.Step> finalSteps = new ArrayList<>();
    private boolean replacesInput;

    private OutputFile(Path name, Path target, TemporaryFile temporary) throws IOException {
        this.name = name;
        this.target = target;
        this.temporary = temporary;
        channel = temporary.create();
    }

    /** Starts a file that will replace {@code target}, or the file that {@code target} is a symbolic link to. */
    public static OutputFile create(Path target) throws IOException {
        deleteAbandonedFiles(getParentDirectory(resolveLink(target)));
        return createWithoutCleanup(target);
    }

    /**
     * Like {@link #create}, for one of many files in a directory on which {@link #deleteAbandonedFiles} was already
     * called.
     */
    public static OutputFile createWithoutCleanup(Path target) throws IOException {
        if (isSpecialFile(target)) {
            throw new FileSystemException(target.toString(), null, "cannot write: not a regular file");
        }
        Path resolved = resolveLink(target);
        TemporaryFile temporary = null;
        try {
            temporary = TemporaryFile.reserve(getParentDirectory(resolved));
            return new OutputFile(target, resolved, temporary);
        } catch (FileSystemException e) {
            if (temporary != null) {
                temporary.close();
            }
            throw describeFailure(target, "cannot write", e);
        }
    }

    private static boolean isSpecialFile(Path path) {
        try {
            return !Files.readAttributes(path, BasicFileAttributes.class).isRegularFile();
        } catch (IOException e) {
            // The path does not exist, or creating the file will report why it cannot be reached.
            return false;
        }
    }

    /** Deletes the temporary files that killed runs left in {@code directory}. */
    public static void deleteAbandonedFiles(Path directory) {
        TemporaryFile.deleteAbandoned(directory);
    }

    /** The file that a write to {@code target} replaces: {@code target} itself, unless it is a symbolic link. */
    public static Path resolveLink(Path target) throws IOException {
        return Files.isSymbolicLink(target) && Files.exists(target) ? target.toRealPath() : target;
    }

    private static Path getParentDirectory(Path file) {
        Path absolute = file.toAbsolutePath();
        return Objects.requireNonNullElse(absolute.getParent(), absolute);
    }

    /** Whether writing {@code target} would replace {@code input}, through any link. */
    public static boolean replaces(Path target, Path input) throws IOException {
        try {
            return Files.exists(target) && Files.exists(input) && Files.isSameFile(target, input);
        } catch (NoSuchFileException e) {
            // A concurrent run is replacing the target.
            return false;
        }
    }

    public FileChannel channel() {
        return channel;
    }

    /** The directory for this output's scratch files, on the file system that must hold the output anyway. */
    public Path directory() {
        return temporary.directory();
    }

    /**
     * Copies the permissions of {@code original}. If the output replaces {@code original}, it also keeps its owner,
     * group and user attributes. Call it before writing, so that private bytes stay private and a failure comes early.
     */
    public OutputFile withAttributesOf(Path original) throws IOException {
        if (replaces(target, original)) {
            replacesInput = true;
            copyAttributes(original, "extended attributes", FileAttributes::copyUserAttributes);
            withOwnerOf(original);
        }
        return withClearedAttributesOf(original, "mode", FileAttributes::copyMode);
    }

    /** As {@link #withAttributesOf} if the output replaces {@code original}. Otherwise it does nothing. */
    public OutputFile withAttributesIfReplacing(@Nullable Path original) throws IOException {
        return original != null && replaces(target, original) ? withAttributesOf(original) : this;
    }

    /** Copies the owner and group of {@code original}. */
    public OutputFile withOwnerOf(Path original) throws IOException {
        copyAttributes(original, "owner and group", FileAttributes::copyOwner);
        return this;
    }

    /** Copies attributes that a write clears, such as set-id bits: now, to fail early, and again before the commit. */
    public OutputFile withClearedAttributesOf(Path original, String description, AttributeCopier copier)
            throws IOException {
        copyAttributes(original, description, copier);
        finalSteps.add(() -> copyAttributes(original, description, copier));
        return this;
    }

    private void copyAttributes(Path original, String description, AttributeCopier copier) throws IOException {
        try {
            copier.copy(original, temporary.path());
        } catch (FileSystemException e) {
            close();
            throw describeFailure(name, "cannot preserve the " + description, e);
        }
    }

    /** Renames the finished file to its target. */
    public void commit() throws IOException {
        commitTogether(this);
    }

    /**
     * Renames finished files to their targets, in this order. If one rename fails, the earlier ones are undone. A
     * termination signal takes effect before or after them all.
     */
    public static void commitTogether(OutputFile... files) throws IOException {
        // The only copy of an input must not be replaced by bytes that a power failure could still lose.
        boolean force = List.of(files).stream().anyMatch(file -> file.replacesInput);
        for (OutputFile file : files) {
            file.finish(force);
        }
        TemporaryFile.runUninterrupted(() -> renameFrom(files, 0));
    }

    private void finish(boolean force) throws IOException {
        // Some file systems report a full disk only when a file is closed.
        try (channel) {
            if (force) {
                channel.force(false);
            }
        } catch (IOException e) {
            throw describeFailure(name, "cannot write", e);
        }
        for (TemporaryFile.Step step : finalSteps) {
            step.run();
        }
    }

    private static void renameFrom(OutputFile[] files, int index) throws IOException {
        OutputFile file = files[index];
        if (index == files.length - 1) {
            file.rename();
            return;
        }
        Path backup = file.temporary.backupPath();
        boolean hasBackup = file.moveTargetTo(backup);
        try {
            file.rename();
            renameFrom(files, index + 1);
        } catch (IOException e) {
            if (hasBackup) {
                Files.move(backup, file.target, ATOMIC_MOVE, REPLACE_EXISTING);
            } else {
                Files.deleteIfExists(file.target);
            }
            throw e;
        }
        Files.deleteIfExists(backup);
    }

    private boolean moveTargetTo(Path backup) throws IOException {
        try {
            Files.move(target, backup, ATOMIC_MOVE, REPLACE_EXISTING);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (FileSystemException e) {
            throw describeFailure(name, "cannot replace", e);
        }
    }

    private void rename() throws IOException {
        try {
            Files.move(temporary.path(), target, ATOMIC_MOVE, REPLACE_EXISTING);
        } catch (FileSystemException e) {
            throw describeFailure(name, "cannot replace", e);
        }
    }

    /** Reports the caller's path rather than the temporary name, which a user would not recognize. */
    private static FileSystemException describeFailure(Path file, String action, IOException failure) {
        String cause = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
        if (failure instanceof NoSuchFileException) {
            cause = "no such directory";
        } else if (failure instanceof AccessDeniedException) {
            cause = "permission denied";
        }
        return new FileSystemException(file.toString(), null, action + ": " + cause);
    }

    @Override
    public void close() throws IOException {
        try (temporary) {
            channel.close();
        }
    }
}
