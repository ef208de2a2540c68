<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="2" skipped="0" tests="4" time="0.064" timestamp="2026-12-25T18:00:33.700686+00:00"><testcase classname="test_cart" name="test_opens" time="0.000" /><testcase classname="test_cart" name="test_needs_a_browser" time="0.000"><error message="failed on setup with &quot;RuntimeError: no browser&quot;">#x1B[0m#x1B[37m@pytest#x1B[39;49;00m.fixture#x1B[90m#x1B[39;49;00m
    #x1B[94mdef#x1B[39;49;00m#x1B[90m #x1B[39;49;00m#x1B[92mbrowser#x1B[39;49;00m() -&gt; Iterator[#x1B[94mNone#x1B[39;49;00m]:#x1B[90m#x1B[39;49;00m
&gt;       #x1B[94mraise#x1B[39;49;00m #x1B[96mRuntimeError#x1B[39;49;00m(#x1B[33m"#x1B[39;49;00m#x1B[33mno browser#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m)#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mE       RuntimeError: no browser#x1B[0m

#x1B[1m#x1B[31mtest_cart.py#x1B[0m:8: RuntimeError</error></testcase><testcase classname="test_cart.TestCart" name="test_adds[tea - green]" time="0.000"><failure message="LookupError: no element #add for tea - green">self = &lt;test_cart.TestCart object at 0x7f8295ec8550&gt;, product = 'tea - green'

    #x1B[0m#x1B[37m@pytest#x1B[39;49;00m.mark.parametrize(#x1B[33m"#x1B[39;49;00m#x1B[33mproduct#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m, [#x1B[33m"#x1B[39;49;00m#x1B[33mtea - green#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m, #x1B[33m"#x1B[39;49;00m#x1B[33ma::b#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m])#x1B[90m#x1B[39;49;00m
    #x1B[94mdef#x1B[39;49;00m#x1B[90m #x1B[39;49;00m#x1B[92mtest_adds#x1B[39;49;00m(#x1B[96mself#x1B[39;49;00m, product: #x1B[96mstr#x1B[39;49;00m) -&gt; #x1B[94mNone#x1B[39;49;00m:#x1B[90m#x1B[39;49;00m
&gt;       #x1B[94mraise#x1B[39;49;00m #x1B[96mLookupError#x1B[39;49;00m(#x1B[33mf#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m#x1B[33mno element #add for #x1B[39;49;00m#x1B[33m{#x1B[39;49;00mproduct#x1B[33m}#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m)#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mE       LookupError: no element #add for tea - green#x1B[0m

#x1B[1m#x1B[31mtest_cart.py#x1B[0m:22: LookupError</failure></testcase><testcase classname="test_cart.TestCart" name="test_adds[a::b]" time="0.000"><failure message="LookupError: no element #add for a::b">self = &lt;test_cart.TestCart object at 0x7f8295ec8710&gt;, product = 'a::b'

    #x1B[0m#x1B[37m@pytest#x1B[39;49;00m.mark.parametrize(#x1B[33m"#x1B[39;49;00m#x1B[33mproduct#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m, [#x1B[33m"#x1B[39;49;00m#x1B[33mtea - green#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m, #x1B[33m"#x1B[39;49;00m#x1B[33ma::b#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m])#x1B[90m#x1B[39;49;00m
    #x1B[94mdef#x1B[39;49;00m#x1B[90m #x1B[39;49;00m#x1B[92mtest_adds#x1B[39;49;00m(#x1B[96mself#x1B[39;49;00m, product: #x1B[96mstr#x1B[39;49;00m) -&gt; #x1B[94mNone#x1B[39;49;00m:#x1B[90m#x1B[39;49;00m
&gt;       #x1B[94mraise#x1B[39;49;00m #x1B[96mLookupError#x1B[39;49;00m(#x1B[33mf#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m#x1B[33mno element #add for #x1B[39;49;00m#x1B[33m{#x1B[39;49;00mproduct#x1B[33m}#x1B[39;49;00m#x1B[33m"#x1B[39;49;00m)#x1B[90m#x1B[39;49;00m
#x1B[1m#x1B[31mE       LookupError: no element #add for a::b#x1B[0m

#x1B[1m#x1B[31mtest_cart.py#x1B[0m:22: LookupError</failure></testcase></testsuite></testsuites>