; test: print
; --- Tuples
@g = external global i32
declare void @f()
!named = !{!0, !2}
!\31odd\20name = !{}
!0 = !{null, !"a\0Ab", i32* @g, void ()* @f, float 1.000000e+00, !1}
!1 = !{}
!2 = distinct !{!2, !0}
; --- Nodes are numbered in preorder, and unused ones are dropped.
!a = !{!9}           ; check: !a = !{!0}
!5 = !{!"unused"}    ; next: !0 = !{!1, !2}
!7 = !{i32 7}        ; next: !1 = !{i32 8}
!9 = !{!{i32 8}, !7} ; next: !2 = !{i32 7}
; not: unused
; --- Built-in kinds of attachment come first.
define void @f() {
  ret void, !custom !0, !prof !1 ; check: ret void, !prof !0, !custom !1
}
!0 = !{i32 0}
!1 = !{i32 1}
; --- Debug information
@g = global i32 0
define void @main(i32 %x) {
  call void @llvm.dbg.value(metadata i32 %x, i64 0, metadata !25, metadata !26), !dbg !27
  call void @llvm.dbg.value(metadata i32 7, i64 0, metadata !31, metadata !32), !dbg !33
  ret void, !dbg !27
}
declare void @llvm.dbg.value(metadata, i64, metadata, metadata) #0
attributes #0 = { nounwind readnone }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!24}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "test", isOptimized: false, runtimeVersion: 0, emissionKind: 1, enums: !2, subprograms: !6, globals: !11, imports: !22)
!1 = !DIFile(filename: "a.hlsl", directory: "")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", file: !1, line: 1, size: 32, align: 32, elements: !4)
!4 = !{!5}
!5 = !DIEnumerator(name: "Low", value: -2)
!6 = !{!7}
!7 = !DISubprogram(name: "main", scope: !1, file: !1, line: 3, type: !8, isLocal: false, isDefinition: true, scopeLine: 4, flags: DIFlagPublic | DIFlagPrototyped, isOptimized: false, function: void (i32)* @main)
!8 = !DISubroutineType(types: !9)
!9 = !{null, !10}
!10 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!11 = !{!12}
!12 = !DIGlobalVariable(name: "g", linkageName: "\01?g@@3HA", scope: !13, file: !1, line: 2, type: !14, isLocal: true, isDefinition: true, variable: i32* @g)
!13 = !DINamespace(name: "n", scope: null, file: !1, line: 2)
!14 = !DIDerivedType(tag: DW_TAG_typedef, name: "int2", file: !1, baseType: !15)
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, size: 64, elements: !16, templateParams: !18)
!16 = !{!17}
!17 = !DISubrange(count: -1, lowerBound: 1)
!18 = !{!19, !20, !21}
!19 = !DITemplateTypeParameter(name: "element", type: !10)
!20 = !DITemplateValueParameter(name: "count", type: !10, value: i32 2)
!21 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, value: !"vector")
!22 = !{!23}
!23 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !13, line: 9)
!24 = !{i32 2, !"Debug Info Version", i32 3}
!25 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "x", arg: 1, scope: !7, file: !1, line: 3, type: !10)
!26 = !DIExpression()
!27 = !DILocation(line: 5, column: 3, scope: !28, inlinedAt: !30)
!28 = !DILexicalBlockFile(scope: !29, file: !1, discriminator: 0)
!29 = distinct !DILexicalBlock(scope: !7, file: !1, line: 4, column: 1)
!30 = distinct !DILocation(line: 8, scope: !7)
!31 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "y", scope: !7, type: !14)
!32 = !DIExpression(DW_OP_bit_piece, 32, 32)
!33 = !DILocation(line: 0, scope: !7)
; --- Nodes that HLSL never has
!a = !{!0, !1, !2}
!0 = !GenericDINode(tag: DW_TAG_label, header: "h", operands: {null, !1})
!1 = !DIModule(scope: null, name: "m", isysroot: "/")
!2 = !DIObjCProperty(name: "p", line: 1, attributes: 4)
