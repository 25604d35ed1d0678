name: Windows

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python scripts/pins.py
      - run: python scripts/test.py
        env:
          # Qt's offscreen platform finds no font on Windows by itself.
          QT_QPA_FONTDIR: C:\Windows\Fonts

  installer:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
      - run: choco install nsis --no-progress
      - run: python scripts/build_windows.py
      # Wine has no such permissions, so the build's own trial leaves this out.
      - name: See that every account can change the clinic's data
        shell: pwsh
        run: |
          Start-Process (Get-Item dist\*-setup.exe) /S -Wait
          $rules = (Get-Acl "$env:ProgramData\OvarianDesktop").Access
          $users = $rules | Where-Object IdentityReference -eq 'BUILTIN\Users'
          if (-not ($users.FileSystemRights -match 'Modify')) { throw 'Users cannot change the data' }
      - uses: actions/upload-artifact@v4
        with:
          name: installer
          path: dist/*-setup.exe
          if-no-files-found: error
