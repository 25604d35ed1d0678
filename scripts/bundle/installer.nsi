; The Windows installer. scripts/build_windows.py compiles it, and defines VERSION, NUMBERS (the
; version's four numbers), BUNDLE, KILOBYTES (the bundle's size), ICON and OUTPUT.

!define PRODUCT "Ovarian Desktop"
!define WINDOW "ovarian-desktop.exe"
; Never change this key: it is how a new version finds the one that it replaces.
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\OvarianDesktop"
; With SetShellVarContext all, $APPDATA is C:\ProgramData.
!define DATA "$APPDATA\OvarianDesktop"

; Debian's NSIS makes 64-bit installers, which 64-bit Wine can run. NSIS for Windows does not.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 64
ManifestDPIAware true
RequestExecutionLevel admin
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

Name "${PRODUCT}"
OutFile "${OUTPUT}"
BrandingText "${PRODUCT} ${VERSION}"
VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "${PRODUCT}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${PRODUCT} setup"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${PRODUCT} ${VERSION} for every account on this \
  computer, in place of any other version.$\r$\n$\r$\nThe clinic's record, backups and settings \
  stay as they are."
!define MUI_FINISHPAGE_TEXT "Open ${PRODUCT} from the desktop or the Start menu, and choose \
  Help > Self-test before the first patient."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. The clinic's record, backups and \
  settings stay in ${DATA}."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Fail reason
  MessageBox MB_OK|MB_ICONSTOP "${reason}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

; Windows lets nobody write to a program that runs, under whichever account.
!macro RequireClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${PRODUCT} is open, perhaps under \
        another account. Close it, and choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; By name, and never the whole folder, in which someone may have saved files of their own.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "ovarian.exe"
  Delete "$INSTDIR\${WINDOW}"
  Delete "$INSTDIR\ovarian.exe"
  Delete "$INSTDIR\NOTICES.txt"
  RMDir /r "$INSTDIR\_internal"
!macroend

Function .onInit
  ; Build 17763 is version 1809, the oldest that Qt supports.
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763
    !insertmacro Fail "${PRODUCT} needs 64-bit Windows 10, version 1809 or later."
  ${EndIf}
  SetRegView 64
  SetShellVarContext all
  ${If} $INSTDIR == ""  ; no /D= was given
    ReadRegStr $INSTDIR HKLM "${KEY}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR "$PROGRAMFILES64\${PRODUCT}"
  ${EndIf}
FunctionEnd

Function un.onInit
  SetRegView 64
  SetShellVarContext all
FunctionEnd

Section
  ; Every account works in the same record. The number stands for Users, in any language.
  CreateDirectory "${DATA}"
  nsExec::ExecToLog '"$SYSDIR\icacls.exe" "${DATA}" /grant *S-1-5-32-545:(OI)(CI)M'
  Pop $0
  ${If} $0 != 0
    !insertmacro Fail "${DATA} could not be shared with this computer's accounts."
  ${EndIf}

  ; A library left over from an older version could be loaded in place of the new one.
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; A shortcut starts in the last output path, which is where file dialogs would open.
  StrCpy $OUTDIR "%USERPROFILE%"
  CreateShortcut "$SMPROGRAMS\${PRODUCT}.lnk" "$INSTDIR\${WINDOW}"
  CreateShortcut "$DESKTOP\${PRODUCT}.lnk" "$INSTDIR\${WINDOW}"

  WriteRegStr HKLM "${KEY}" DisplayName "${PRODUCT}"
  WriteRegStr HKLM "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKLM "${KEY}" DisplayIcon "$INSTDIR\${WINDOW}"
  WriteRegStr HKLM "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKLM "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKLM "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKLM "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKLM "${KEY}" NoModify 1
  WriteRegDWORD HKLM "${KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\${PRODUCT}.lnk"
  Delete "$DESKTOP\${PRODUCT}.lnk"
  DeleteRegKey HKLM "${KEY}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
