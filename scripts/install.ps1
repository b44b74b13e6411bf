# Installs Perseus on Windows, without administrator rights.
#   PERSEUS_VERSION       such as 2.0.0; by default the latest
#   PERSEUS_INSTALL_DIR   by default %LOCALAPPDATA%\Programs\Perseus
#   PERSEUS_BASE_URL      the address of a folder that holds a release's files, such as a mirror

# A copy that was cut off lacks the closing brace, and does nothing. Errors are thrown, because under
# Invoke-Expression an exit would close the user's window.
& {
    $ErrorActionPreference = 'Stop'
    # Windows PowerShell downloads many times more slowly while it draws progress.
    $ProgressPreference = 'SilentlyContinue'

    # scripts/release fills this in.
    $repository = ''

    function Stop-Install($message) { throw "perseus install: $message" }

    function Find-Release {
        if ($env:PERSEUS_BASE_URL) { return $env:PERSEUS_BASE_URL.TrimEnd('/') }
        if (-not $repository) {
            Stop-Install "this copy names no repository to download from. Set PERSEUS_BASE_URL to the address of a release's files."
        }
        if ($version -eq 'latest') { return "https://github.com/$repository/releases/latest/download" }
        "https://github.com/$repository/releases/download/v$version"
    }

    function Save-Download($name) {
        $path = Join-Path $stage $name
        try {
            $response = Invoke-WebRequest -UseBasicParsing -Uri "$release/$name"
            [IO.File]::WriteAllBytes($path, $response.RawContentStream.ToArray())
        } catch {
            Stop-Install "cannot download $release/$name ($($_.Exception.Message)). Nothing was changed."
        }
        $path
    }

    function Expand-Verified($name) {
        $sums = Get-Content -LiteralPath (Save-Download 'SHA256SUMS')
        $line = $sums | Where-Object { ($_ -split '\s+')[1] -eq $name } | Select-Object -First 1
        if (-not $line) { Stop-Install "$release/SHA256SUMS does not list $name. Nothing was changed." }
        $path = Save-Download $name
        if ((Get-FileHash -Algorithm SHA256 -LiteralPath $path).Hash -ne ($line -split '\s+')[0]) {
            Stop-Install "$name does not match its checksum. Nothing was changed; try again."
        }
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($path, $stage)
    }

    # Windows lets a running program be renamed, but not overwritten or deleted. A later install clears it away.
    function Move-IntoPlace($new, $binary) {
        if (-not [IO.File]::Exists($binary)) { return [IO.File]::Move($new, $binary) }
        $old = "$binary.$([Guid]::NewGuid().ToString('N')).old"
        [IO.File]::Move($binary, $old)
        try { [IO.File]::Move($new, $binary) }
        finally { if (-not [IO.File]::Exists($binary)) { [IO.File]::Move($old, $binary) } }
        foreach ($left in [IO.Directory]::GetFiles($folder, 'perseus.exe.*.old')) {
            Remove-Item -LiteralPath $left -Force -ErrorAction SilentlyContinue
        }
    }

    function Show-PathAdvice($binary) {
        $found = Get-Command perseus.exe -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
        if ($found.Source -eq $binary) { return 'Next, in a repository: perseus init' }
        if ($found) { "Another perseus comes first on your PATH: $($found.Source)" }
        $entry = $folder.Replace("'", "''")
        'To put it on your PATH, run this line and open a new terminal:'
        "  [Environment]::SetEnvironmentVariable('Path', '$entry;' + [Environment]::GetEnvironmentVariable('Path', 'User'), 'User')"
    }

    if ($env:OS -ne 'Windows_NT') { Stop-Install 'this is not Windows. Run install.sh.' }
    # Windows 11 on Arm runs the x64 build under emulation.
    if (-not [Environment]::Is64BitOperatingSystem) { Stop-Install 'there is no build for 32-bit Windows.' }
    $version = if ($env:PERSEUS_VERSION) { $env:PERSEUS_VERSION -replace '^v' } else { 'latest' }
    if ($version -notmatch '^[0-9A-Za-z.-]+$') { Stop-Install 'PERSEUS_VERSION is not a version. Write it like 2.0.0.' }
    $folder = if ($env:PERSEUS_INSTALL_DIR) { $env:PERSEUS_INSTALL_DIR } else { Join-Path $env:LOCALAPPDATA 'Programs\Perseus' }
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder)
    $release = Find-Release

    # On the same volume as the old binary, so that the last step only renames.
    $stage = Join-Path $folder ".perseus-install.$([Guid]::NewGuid().ToString('N'))"
    try { $null = [IO.Directory]::CreateDirectory($stage) }
    catch { Stop-Install "cannot write in $folder. Set PERSEUS_INSTALL_DIR to a folder of your own." }
    try {
        "Downloading $release/perseus-windows-x64.zip"
        Expand-Verified 'perseus-windows-x64.zip'
        $new = Join-Path $stage 'perseus.exe'
        $installed = try { & $new --version } catch { $null }
        if (-not $installed -or $LASTEXITCODE -ne 0) { Stop-Install 'the build does not start here. Nothing was changed.' }
        if ($version -ne 'latest' -and $installed -ne "perseus $version") {
            Stop-Install "$release holds $installed, not $version. Nothing was changed."
        }
        $binary = Join-Path $folder 'perseus.exe'
        Move-IntoPlace $new $binary
        "Installed $installed as $binary"
        Show-PathAdvice $binary
    } finally {
        Remove-Item -LiteralPath $stage -Recurse -Force -ErrorAction SilentlyContinue
    }
}
