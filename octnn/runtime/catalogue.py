"""The module of each builtin. Written by scripts/list_builtins.py."""

MODULES = {
    "algebra": """
        mldivide mpower mrdivide mtimes
    """,
    "builtins.arranging": """
        blkdiag circshift diag fftshift find flip fliplr flipud ind2sub ipermute kron nonzeros permute
        postpad prepad repelem repmat reshape rot90 squeeze sub2ind tril triu vec
    """,
    "builtins.cells": """
        arrayfun bsxfun cell2mat cell2struct cellfun deal fieldnames getfield isfield mat2cell nthargout
        num2cell numfields orderfields rmfield setfield struct struct2cell structfun
    """,
    "builtins.console": """
        clc clock cputime etime exit home input more page_output_immediately page_screen_output pause quit
        tic time toc
    """,
    "builtins.constructors": """
        cell e eps eye false flintmax full hilb I i Inf inf intmax intmin J j linspace logspace magic
        meshgrid NaN nan ndgrid ones pi realmax realmin sparse speye toeplitz true vander zeros
    """,
    "builtins.correlation": """
        corr corrcoef cov
    """,
    "builtins.counting": """
        accumarray histc lookup nchoosek perms
    """,
    "builtins.decompositions": """
        chol eig lu null orth qr svd
    """,
    "builtins.delimited": """
        csvread csvwrite dlmread dlmwrite
    """,
    "builtins.display": """
        disp format
    """,
    "builtins.elementwise": """
        abs acos acosh angle arg asin asinh atan atan2 atand atanh cart2pol cast cbrt ceil complex conj cos
        cosd cosh cot csc deg2rad double erf erfc erfcinv erfinv exp expm1 fix floor gamma gammaln hypot
        ifelse imag int16 int32 int64 int8 lgamma log log10 log1p log2 logical merge nextpow2 nthroot
        pol2cart pow2 rad2deg real round sec sign sin sinc sind single sinh sqrt tan tanh typecast uint16
        uint32 uint64 uint8
    """,
    "builtins.failures": """
        assert_ error lasterr lastwarn print_usage rethrow warning
    """,
    "builtins.images": """
        gray hsv im2double imread imwrite jet rgb2gray
    """,
    "builtins.integers": """
        factor factorial gcd isprime lcm primes
    """,
    "builtins.interpolation": """
        gradient interp1
    """,
    "builtins.linalg": """
        cond cross det expm inv inverse logm norm pinv rank sqrtm trace vecnorm
    """,
    "builtins.numerals": """
        base2dec bin2dec dec2base dec2bin dec2hex hex2dec int2str mat2str num2str sprintf str2double str2num
    """,
    "builtins.optimisers": """
        fminunc optimget optimset
    """,
    "builtins.paths": """
        exist fileparts filesep fullfile isfile isfolder pwd
    """,
    "builtins.patterns": """
        regexp regexpi regexprep
    """,
    "builtins.polynomials": """
        conv conv2 fft fft2 filter ifft poly polyder polyfit polyint polyval roots
    """,
    "builtins.predicates": """
        class_ columns is_function_handle isa isbool iscell iscellstr ischar iscolumn iscomplex isdiag
        isempty isequal isequaln isfinite isfloat isinf isinteger islogical ismatrix isnan isnumeric
        isobject isreal isrow isscalar issparse issquare isstring isstruct issymmetric istril istriu
        isvector length ndims numel rows size size_equal
    """,
    "builtins.reductions": """
        all any cummax cummin cumprod cumsum cumtrapz diff dot max min nnz prod sum sumsq trapz
    """,
    "builtins.remainders": """
        bitand bitget bitor bitshift bitxor idivide mod rem
    """,
    "builtins.sorting": """
        intersect ismember issorted setdiff setxor sort sortrows union unique
    """,
    "builtins.splitting": """
        index_in_text ostrsplit rindex strfind strjoin strmatch strrep strsplit strtok validatestring
    """,
    "builtins.statistics": """
        bounds center kurtosis mean meansq median mode prctile quantile range rescale skewness std var
        zscore
    """,
    "builtins.storage": """
        load save
    """,
    "builtins.streams": """
        fclose fdisp feof fflush fgetl fgets fileread fopen fprintf fputs frewind fscanf fseek ftell printf
        puts sscanf stderr stdin stdout
    """,
    "builtins.strings": """
        blanks cellstr char cstrcat deblank do_string_escapes endsWith isalnum isalpha isascii iscntrl
        isdigit isletter islower ispunct isspace isupper isvarname isxdigit lower newline startsWith strcat
        strcmp strcmpi strncmp strncmpi strtrim strvcat substr tolower toupper upper
    """,
    "calling": """
        feval func2str str2func
    """,
    "concatenation": """
        cat horzcat vertcat_unpadded
    """,
    "control": """
        colon
    """,
    "operators": """
        and_ ctranspose eq ge gt ldivide le lt minus ne not_ or_ plus power rdivide times transpose uminus
        uplus xor
    """,
    "random": """
        rand randi randn randperm rng
    """,
}
